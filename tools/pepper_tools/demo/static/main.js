// The demo's page: it follows the simulator, and passes on each click. Each other file fills one part of it.
import { byId, element } from "/static/live.js";
import { Plan } from "/static/plan.js";
import { Labels } from "./labels.js";
import { Room } from "./room.js";
import { showSpeech } from "./speech.js";
import { say, Truth } from "./truth.js";
import { Webcam } from "./webcam.js";

const PERIOD_MS = 55; // a little under a frame, so that none is skipped
const RETRY_MS = 500;
const PATIENCE_MS = 20_000; // the first frame of the first run waits for the renderer to compile
const NEWS_MS = 3500;
const NO_WEBCAM = {
  NotAllowedError: "The browser did not allow the webcam. Allow it beside the address, and try again.",
  NotFoundError: "This computer has no webcam.",
  NotReadableError: "Another program is using the webcam. Close it, and try again.",
};

const get = (path) => fetch(`api/${path}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
const order = (path, body) => fetch(`api/${path}`, { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) }).catch(() => showStopped(true));

const [site, display] = await Promise.all(["site", "display"].map(async (path) => (await get(path)).json()));
const names = site.objects.map(({ name }) => name);
const [truth, labels, plan, webcam] = [new Truth(site), new Labels(names, pick), new Plan(byId("plan"), site, pick), new Webcam()];
let room;
let isSimulated = true;
let newsUntil = 0;

// Answers a click, in place of the usual hint.
function tell(news, milliseconds = NEWS_MS) {
  newsUntil = performance.now() + milliseconds;
  say("hint", news);
}

function hint() {
  if (!isSimulated) return "Look into the lens, then down to where an object would stand.";
  if (!names.length) return "Nothing is on display. Place a product on the staff page.";
  return `Click an object, and the visitor looks at it.${byId("room").hidden ? "" : " Drag to turn the room."}`;
}

function pick(index) {
  if (!isSimulated) return tell(`A real person is in front of Pepper, so only they can look at ${names[index]}.`);
  tell(`The visitor looks at: ${names[index]}.`);
  order(`look/${index}`);
}

function showPlan(isWanted) {
  [byId("plan").hidden, byId("room").hidden] = [!isWanted, isWanted];
  [byId("show-plan").ariaPressed, byId("show-room").ariaPressed] = [String(isWanted), String(!isWanted)];
}

function showStopped(isStopped) {
  byId("stopped").hidden = !isStopped;
  document.body.classList.toggle("stopped", isStopped);
  document.querySelector("main").inert = isStopped;
  if (isStopped) {
    webcam.stop();
    showSpeech(null);
  }
}

async function switchWebcam() {
  if (webcam.isOn) return webcam.stop();
  const button = byId("webcam");
  const label = button.textContent;
  button.disabled = true;
  tell("Asking the browser for the webcam.");
  try {
    await webcam.run(() => {
      Object.assign(button, { disabled: false, textContent: "Stop the webcam" });
      tell("You are the visitor now. Your picture stays on this computer, and is not stored.");
    });
    tell("The webcam is off.");
  } catch (error) {
    tell(NO_WEBCAM[error.name] ?? `The webcam stopped: ${error.message}`, 3 * NEWS_MS);
  }
  Object.assign(button, { disabled: false, textContent: label });
}

function show(live) {
  isSimulated = live.simulated;
  if (performance.now() > newsUntil) say("hint", hint());
  byId("nature").lastChild.textContent = `${isSimulated ? "The robot and the people are" : "The person is real, and the robot is"} simulated. The application is the real one.`;
  for (const button of document.querySelectorAll("[data-arrival]")) button.disabled = !isSimulated;
  truth.show(live);
  showSpeech(live.speech);
  labels.mark(live.asked, names.indexOf(live.target));
  if (!byId("plan").hidden) plan.show(live);
  room?.show(live);
  document.body.dataset.clock = live.clock;
}

async function follow() {
  const started = performance.now();
  const answers = await Promise.all([get("live").then((live) => live.ok && live.json()), get("view.jpg").then((view) => view.ok && view.blob())]).catch(() => null);
  showStopped(!answers);
  const [live, picture] = answers ?? [];
  if (live && live.edition !== document.body.dataset.edition) return location.reload();
  if (live && picture && String(live.clock) !== document.body.dataset.clock) {
    const bitmap = await createImageBitmap(picture);
    byId("view").getContext("2d").drawImage(bitmap, 0, 0);
    bitmap.close();
    show(live);
  }
  setTimeout(follow, started + (live && !document.hidden ? PERIOD_MS : RETRY_MS) - performance.now());
}

try {
  room = new Room(site, display, labels, pick);
} catch (error) {
  console.error(error);
  showPlan(true);
  byId("show-room").disabled = true;
  tell("This browser cannot draw in 3D, so here is the plan.", 3 * NEWS_MS);
}
if (site.warnings.length) {
  byId("warnings").hidden = false;
  const count = element("b", {}, `${site.warnings.length} warning${site.warnings.length > 1 ? "s" : ""} about this site`);
  byId("warnings").firstChild.append(count, element("span", {}, site.warnings[0]));
  byId("warnings").lastChild.append(...site.warnings.map((warning) => element("li", {}, warning)));
}
for (const button of document.querySelectorAll("[data-arrival]")) {
  button.onclick = () => {
    tell(`Here comes ${button.textContent}.`);
    order(`arrival/${button.dataset.arrival}`);
  };
}
for (const button of document.querySelectorAll("[data-gesture]")) button.onclick = () => order(`gesture/${button.dataset.gesture}`);
byId("answers").onsubmit = (event) => {
  event.preventDefault();
  order("words", { text: byId("words").value });
  byId("words").value = "";
};
byId("show-plan").onclick = () => showPlan(true);
byId("show-room").onclick = () => showPlan(false);
byId("webcam").onclick = switchWebcam;
byId("voice").addEventListener("mute", () => tell("This browser has no voice of its own for Pepper's language."));
new ResizeObserver(([{ target, contentRect: { width, height } }]) => {
  target.style.setProperty("--scale", Math.min((width - 12) / 1280, (height - 12) / 800));
}).observe(byId("glass"));
follow();
