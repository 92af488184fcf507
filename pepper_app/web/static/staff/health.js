// Says how Pepper is. "All is well" needs proof: a fresh answer, fresh pictures, no fault, no pause and no doubt.
import { byId, element } from "../live.js";
import { ask, NO_ANSWER, on } from "./api.js";
import { action, plural } from "./controls.js";

const STALE_AFTER_MS = 5000;
const PAUSE_HOLDS_MS = 1500;
const NOTICEABLE_TURN = 5;
const PAUSES = {
  "set-up": "Paused for setting up",
  staff: "Paused by staff",
  moved: "Paused until it is realigned",
  neck: "Paused while its neck cools",
  resting: "Pepper is resting",
};

let pauseHeldUntil = 0;
let health = null;
let warnings = null;
let frames = { count: null, at: -Infinity };

function problemsNow() {
  if (!health) return [`${NO_ANSWER} This page keeps trying.`];
  const problems = Object.values(health.problems);
  // The application's own checks may be stuck too.
  const isBlind = health.counts.frames > 0 && performance.now() - frames.at > STALE_AFTER_MS;
  return isBlind && !problems.length ? ["No new pictures are coming from the camera. If it lasts, restart Pepper."] : problems;
}

function verdict(problems) {
  if (!health) return ["bad", "Pepper does not answer"];
  const pause = health.pauses.length && (PAUSES[Object.keys(PAUSES).find((name) => health.pauses.includes(name))] ?? "Paused");
  if (problems.length) return ["bad", pause ? `${pause}, and needs attention` : "Pepper needs attention"];
  if (pause) return ["paused", pause];
  if (health.remote_control) return ["paused", "Under the control of a script or the Lab tab"];
  if (!health.counts.frames || !warnings) return ["paused", "Starting"];
  if (warnings.length) return ["doubtful", `Running, with ${plural(warnings.length, "thing")} to check`];
  return ["well", "All is well"];
}

function show() {
  const problems = problemsNow();
  const [mood, words] = verdict(problems);
  document.body.dataset.mood = mood;
  document.body.classList.toggle("blind", !health || "camera" in health.problems || "naoqi" in health.problems);
  if (byId("verdict").textContent !== words) byId("verdict").textContent = words;
  if (byId("problems").textContent !== problems.join("")) byId("problems").replaceChildren(...problems.map((text) => element("li", {}, text)));
  const turn = Math.abs(health?.turned_degrees ?? 0);
  byId("put-back").hidden = !health?.problems.moved && turn < NOTICEABLE_TURN;
  byId("turned").hidden = turn < NOTICEABLE_TURN;
  byId("turned").textContent = `Pepper has turned ${turn}° from its place, and allows for that. If you turned it back while it was off, say so with the button above.`;
  byId("pause").disabled = !health || performance.now() < pauseHeldUntil;
  byId("pause").textContent = health?.pauses.includes("staff") ? "Resume" : "Pause";
  const counts = health && ["visit", "look", "tap"].map((noun) => plural(health.counts[`${noun}s`], noun));
  byId("counts").textContent = counts ? `${counts[0]}, ${counts[1]} and ${counts[2]} since it started` : "";
}

on("health", (latest) => {
  health = latest;
  if (health && health.counts.frames !== frames.count) frames = { count: health.counts.frames, at: performance.now() };
  show();
});

on("site", ({ site }) => {
  warnings = site.objects.length ? site.warnings : ["Nothing is on display yet. Place products under Display.", ...site.warnings];
  byId("warnings").replaceChildren(...warnings.map((text) => element("li", { className: "warning" }, text)));
  byId("warning-count").textContent = plural(warnings.length, "thing");
  byId("advice").hidden = !warnings.length;
});

on("live", (live) => {
  if (live.pauses.length && !live.pauses.includes("set-up")) byId("caption").textContent = "While paused, Pepper follows nobody.";
});

// Pause is how staff honour an objection, so a second click that follows at once must not undo it.
byId("pause").onclick = action(async ({ target }) => {
  const paused = !health.pauses.includes("staff");
  if (target.disabled) return;
  target.disabled = true;
  pauseHeldUntil = performance.now() + PAUSE_HOLDS_MS;
  await ask("paused", "PUT", { paused });
});
byId("put-back").onclick = action(async () => void (await ask("put-back", "POST")));
