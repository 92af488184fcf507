// The Lab tab: buttons for what the Python client can do, and the session's events.
import { byId, element } from "../live.js";
import { _, language, number } from "../texts.js";
import { ask, on, poll } from "./api.js";
import { action, numberIn, once } from "./controls.js";

const SHOWN_EVENTS = 100;
const PHRASES = 8;
const RETRY_MS = 300;
const COLUMNS = ["t", "utc", "event", "state", "action", "status", "part", "about", "looks_at", "object", "probability", "earliest", "person", "known_looks", "estimated", "label", "error_degrees", "behaviour", "certainty", "runner_up", "text", "gesture", "follow", "behaviours", "eye_colours", "fault", "cause"];
const ACTIONS = { say: _("say"), show: _("show"), look: _("look"), point: _("point"), light: _("light"), calibrate: _("calibrate"), stop: _("stop") };
const WORDS = {
  look: (event) => ({ robot: _("They look at Pepper"), tablet: _("They look at the tablet"), elsewhere: _("They look elsewhere") })[event.looks_at] ?? _("They look at {object}", event),
  marker: (event) => _("Marker: {label}", { label: event.label }),
  calibration: (event) => _("Calibrated on {object}, which was misread by {error_degrees}°", event),
  action: (event) => ({ started: `Pepper: ${ACTIONS[event.action] ?? event.action} ${event.about ?? ""}`, failed: event.cause })[event.status],
  fault: (event) => event.cause,
  heard: (event) => _('They say "{text}"', event),
  tap: (event) => _("They tap {name}", { name: event.behaviour ?? event.object }),
};

const switches = [...document.querySelectorAll("#wizard [name]")];
const events = [];
let savedEvents = 0;
let session = null; // its path

const looking = (look) => ({ robot: _("They are looking at Pepper"), tablet: _("They are looking at the tablet"), elsewhere: _("They are looking elsewhere") })[look.looks_at] ?? _("They are looking at {object}", look);
const switched = () => Object.fromEntries(switches.map(({ name, checked }) => [name, checked]));
const order = async (fields) => void (await ask(session, "POST", fields));

function useSession(path, heading = _("Events")) {
  session = path;
  byId("wizard-actions").disabled = !path;
  byId("take-control").textContent = path ? _("Give back control") : _("Take control");
  byId("partner-looks").textContent = heading;
}

async function retell(line) {
  line.textContent = (await (await ask(`retold?${new URLSearchParams({ message: line.textContent })}`)).json()).message;
}

function note(event) {
  events.push(event);
  byId("save-events").disabled = false;
  const words = event.action === "mark" ? null : WORDS[event.event]?.(event);
  if (!words) return;
  const line = element("span", {}, words);
  if (words === event.cause && language !== "en") retell(line).catch(() => {}); // it stays in English
  byId("wizard-events").prepend(element("li", { className: event.cause ? "failed" : "" }, element("time", {}, `${number(event.t, 2)} s`), line));
  byId("wizard-events").children[SHOWN_EVENTS]?.remove();
}

// Asking for events keeps the session. The robot paces the loop, because a hidden tab's timers are slowed.
async function follow(path, after) {
  while (session === path) {
    const response = await poll(`${path}?after=${after}`).catch(() => null);
    const news = response?.ok && (await response.json().catch(() => null));
    if (news) {
      news.events.forEach(note);
      after = news.events.at(-1)?.id ?? after;
    }
    if (session !== path) return;
    if (news) byId("partner-looks").textContent = news.look ? looking(news.look) : _("No steady look");
    else if (response?.status === 410 || response?.status === 401) lose();
    else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

// The robot cannot tell an ended session why, so the page notes it. After a restart, `t` begins again at 0.
function lose() {
  useSession(null, _("Pepper took back control"));
  events.push({ utc: new Date().toISOString(), event: "control", status: "lost", cause: "Pepper restarted, or heard nothing from this page" });
}

function typed(id, mistake) {
  const text = byId(id).value.trim();
  if (!text) throw new Error(mistake);
  return text;
}

async function sayAloud(text) {
  await order({ action: "say", text });
  const phrases = byId("said-before");
  if ([...phrases.children].some((button) => button.textContent === text)) return;
  phrases.append(element("button", { title: text, onclick: action(() => sayAloud(text)) }, text));
  if (phrases.children.length > PHRASES) phrases.firstChild.remove();
}

// A spreadsheet must not take a marker or a product's name for a formula.
function cell(value) {
  return typeof value === "string" ? `"${value.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"` : (value ?? "");
}

byId("take-control").onclick = once(async () => {
  const path = session;
  useSession(null);
  if (path) events.push({ utc: new Date().toISOString(), event: "control", status: "given back" });
  if (path) return void (await ask(path, "DELETE"));
  const opened = await (await ask("remote", "POST", switched())).json();
  useSession(`remote/${opened.session}`);
  follow(session, opened.after);
});
for (const box of switches) box.onchange = action(async () => void (session && (await ask(session, "PUT", switched()))));
for (const form of document.querySelectorAll("#wizard form")) form.onsubmit = (event) => event.preventDefault();
byId("say-words").onclick = action(() => sayAloud(typed("words", _("Type the words first."))));
byId("show-words").onclick = action(() => order({ action: "show", text: typed("words", _("Type the words first.")) }));
byId("add-marker").onclick = action(() => order({ action: "mark", label: typed("marker", _("Type the marker first.")) }));
byId("calibrate").onclick = once(() => order({ action: "calibrate" }));
for (const button of document.querySelectorAll("[data-colour]")) button.onclick = action(() => order({ action: "light", colour: button.dataset.colour }));
for (const button of document.querySelectorAll("[data-stop]")) {
  button.onclick = action(async () => void (await Promise.all(button.dataset.stop.split(" ").map((part) => order({ action: "stop", part })))));
}

byId("save-events").onclick = () => {
  const rows = [COLUMNS, ...events.map((event) => COLUMNS.map((column) => cell(event[column])))];
  const file = new Blob(["\ufeff", ...rows.map((row) => `${row.join(",")}\r\n`)], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: `pepper-events-${events[0].utc.slice(0, 19).replaceAll(":", "")}.csv` }).click();
  savedEvents = events.length;
};
// Only this page has the session's events, so the browser asks before they are lost.
addEventListener("beforeunload", (event) => events.length > savedEvents && event.preventDefault());

on("site", ({ site }) => {
  const button = (word, ariaLabel, name, fields) => element("button", { ariaLabel, onclick: action(() => order({ object: name, ...fields() })) }, word);
  const rows = site.objects.map(({ name }) =>
    element(
      "li",
      {},
      element("span", {}, name),
      button(_("Look"), _("Look at {name}", { name }), name, () => ({ action: "look", hold: numberIn(byId("hold")), watching: byId("watching").checked })),
      button(_("Point"), _("Point at {name}", { name }), name, () => ({ action: "point", hold: numberIn(byId("hold")) })),
      button(_("Show"), _("Show {name}", { name }), name, () => ({ action: "show" })),
    ),
  );
  byId("wizard-objects").replaceChildren(...rows);
  byId("wizard-objects").classList.toggle("long-names", rows.some((row) => row.firstChild.textContent.length > 20));
});
