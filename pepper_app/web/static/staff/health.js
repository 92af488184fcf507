// Says how Pepper is. "All is well" needs proof: a fresh answer, fresh pictures, no fault, no pause and no doubt.
import { byId, element } from "../live.js";
import { _, plural } from "../texts.js";
import { ask, NO_ANSWER, on } from "./api.js";
import { action } from "./controls.js";

const STALE_AFTER_MS = 5000;
const PAUSE_HOLDS_MS = 1500;
const NOTICEABLE_TURN = 5;
const PAUSES = {
  "set-up": _("Paused for setting up"),
  staff: _("Paused by staff"),
  moved: _("Paused until it is realigned"),
  neck: _("Paused while its neck cools"),
  resting: _("Pepper is resting"),
};

let pauseHeldUntil = 0;
let health = null;
let warnings = null;
let frames = { count: null, at: -Infinity };

function problemsNow() {
  if (!health) return [`${NO_ANSWER} ${_("This page keeps trying.")}`];
  const problems = Object.values(health.problems);
  // The application's own checks may be stuck too.
  const isBlind = health.counts.frames > 0 && performance.now() - frames.at > STALE_AFTER_MS;
  return isBlind && !problems.length ? [_("No new pictures are coming from the camera. If it lasts, restart Pepper.")] : problems;
}

function verdict(problems) {
  if (!health) return ["bad", _("Pepper does not answer")];
  const pause = health.pauses.length && (PAUSES[Object.keys(PAUSES).find((name) => health.pauses.includes(name))] ?? _("Paused"));
  if (problems.length) return ["bad", pause ? _("{pause}, and needs attention", { pause }) : _("Pepper needs attention")];
  if (pause) return ["paused", pause];
  if (health.remote_control) return ["paused", _("Under the control of a script or the Lab tab")];
  if (!health.counts.frames || !warnings) return ["paused", _("Starting")];
  if (warnings.length) return ["doubtful", plural(warnings.length, _("Running, with {count} thing to check"), _("Running, with {count} things to check"))];
  return ["well", _("All is well")];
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
  byId("turned").textContent = _("Pepper has turned {turn}° from its place, and allows for that. If you turned it back while it was off, say so with the button above.", { turn });
  byId("pause").disabled = !health || performance.now() < pauseHeldUntil;
  byId("pause").textContent = health?.pauses.includes("staff") ? _("Resume") : _("Pause");
  const counts = health && {
    visits: plural(health.counts.visits, _("{count} visit"), _("{count} visits")),
    looks: plural(health.counts.looks, _("{count} look"), _("{count} looks")),
    taps: plural(health.counts.taps, _("{count} tap"), _("{count} taps")),
  };
  byId("counts").textContent = counts ? _("{visits}, {looks} and {taps} since it started", counts) : "";
}

on("health", (latest) => {
  health = latest;
  if (health && health.counts.frames !== frames.count) frames = { count: health.counts.frames, at: performance.now() };
  show();
});

on("site", ({ site }) => {
  warnings = site.objects.length ? site.warnings : [_("Nothing is on display yet. Place products under Display."), ...site.warnings];
  byId("warnings").replaceChildren(...warnings.map((text) => element("li", { className: "warning" }, text)));
  byId("warning-count").textContent = plural(warnings.length, _("{count} thing"), _("{count} things"));
  byId("advice").hidden = !warnings.length;
});

on("live", (live) => {
  if (live.pauses.length && !live.pauses.includes("set-up")) byId("caption").textContent = _("While paused, Pepper follows nobody.");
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
