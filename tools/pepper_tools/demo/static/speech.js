// What Pepper says: always as a caption, and on request in one of the browser's own voices.
import { byId } from "/static/live.js";

let shown = null;

function speak(speech) {
  globalThis.speechSynthesis?.cancel();
  if (!speech || !byId("voice").checked) return;
  // Some of a browser's voices send the text to a server.
  const voice = speechSynthesis.getVoices().find(({ lang, localService }) => localService && lang.startsWith(speech.language));
  if (voice) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(speech.text), { voice, lang: voice.lang, pitch: 1.4, rate: 1.1 }));
  else byId("voice").dispatchEvent(new Event("mute"));
}

export function showSpeech(speech) {
  if (JSON.stringify(speech) === JSON.stringify(shown)) return;
  shown = speech;
  Object.assign(byId("speech"), { hidden: !speech, textContent: speech?.text ?? "", lang: speech?.language ?? "" });
  if (speech) speak(speech);
}

globalThis.speechSynthesis?.getVoices(); // the first call only starts loading them
byId("voice").onchange = () => speak(shown);
