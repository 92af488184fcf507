// What every control shares: its result appears beside it, and a double click does one thing.
import { byId } from "../live.js";
import { _ } from "../texts.js";
import { refresh } from "./api.js";

const SETTLE_MS = 700;
const SHOWN_FOR_MS = 5000;
let hiding;

// Where the finger was, or else the control.
function placeOf({ clientX, clientY, target }) {
  if (clientX || clientY) return { x: clientX, top: clientY - 26, bottom: clientY + 26 };
  const { left, width, top, bottom } = (target.closest("label") ?? target).getBoundingClientRect();
  return { x: left + width / 2, top: top - 6, bottom: bottom + 6 };
}

export function say(message, place, isMistake = false) {
  const bubble = Object.assign(byId("said"), { textContent: message ?? "", hidden: !message, className: isMistake ? "mistake" : "" });
  clearTimeout(hiding);
  if (!message) return;
  const within = (value, most) => Math.max(8, Math.min(value, most - 8));
  const { offsetWidth: width, offsetHeight: height } = bubble;
  const top = place.top - height > 8 ? place.top - height : place.bottom;
  bubble.style.left = `${scrollX + within(place.x - width / 2, document.documentElement.clientWidth - width)}px`;
  bubble.style.top = `${scrollY + within(top, innerHeight - height)}px`;
  if (!isMistake) hiding = setTimeout(say, SHOWN_FOR_MS);
}
addEventListener("pointerdown", () => say());
matchMedia("(orientation: portrait)").onchange = () => say(); // once a phone is turned, the bubble points at nothing

// Wraps what a control does. `work` may give a message, or throw one, and gets a function to report its progress.
export const action = (work) => (event) => (latest = run(work, event));

async function run(work, event) {
  const place = placeOf(event);
  try {
    const message = await work(event, (progress) => say(progress, place));
    await (await refresh()).loading;
    say(message, place);
    return true;
  } catch (error) {
    say(error.message, place, true);
    return false;
  }
}

// A press first takes the focus from a field, which saves what was typed there. This waits for that, and says whether it
// went well.
let latest, beforeThePress;
addEventListener("pointerdown", () => (beforeThePress = latest), true);
export async function typingIsSaved() {
  const [started, isNew] = [latest, latest !== beforeThePress];
  beforeThePress = started;
  return (await started) || !isNew;
}

// For a control after which another slides under the pointer, or that would act a second time.
let busyUntil = 0;
export const once = (work) => async (event) => {
  if (event.detail > 1 || performance.now() < busyUntil) return;
  busyUntil = Infinity;
  await action(work)(event);
  busyUntil = performance.now() + SETTLE_MS;
};

// A number field's value, or a message in the field's own unit.
export function numberIn(field) {
  const { min, max, valueAsNumber: value, dataset: { name, unit } } = field;
  if (!(Number(min) <= value && value <= Number(max))) throw new Error(_("Give {name}, from {min} to {max} {unit}.", { name, min, max, unit }));
  return value;
}

// Shows a saved value, unless someone is typing over the last one.
export function showValue(field, value) {
  const isBeingTyped = field === document.activeElement && field.value !== field.dataset.saved && field.type !== "select-one";
  field.dataset.saved = value ?? "";
  if (!isBeingTyped) field.value = field.dataset.saved;
}

// The chosen files. The field is emptied, so that the same file can be chosen again once it is mended.
export function takeFiles(field) {
  const files = [...field.files];
  field.value = "";
  return files;
}
