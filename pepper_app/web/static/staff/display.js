// Setting up the display: turning the head, placing, dragging and removing products, and realigning.
import { byId, element } from "../live.js";
import { _, plural } from "../texts.js";
import { ask, on } from "./api.js";
import "./arrange.js";
import { action, numberIn, once, showValue } from "./controls.js";
import "./display-test.js";
import "./groups.js";
import { Marks, pixelAt, zoomBy } from "./picture.js";
import "./score.js";

const DOWN_AHEAD = [0, 0.4];
const FROZEN_AFTER_MS = 5000;
const HINTS = {
  place: _("Choose a product, then tap the middle of its base. Drag a mark to move it."),
  realign: _("Choose a product that is on display, then tap the middle of its base. Two are needed."),
};

let site, display, health;
let head = DOWN_AHEAD;
let firstTap = null;
let picture = { t: null, at: -Infinity };

const isSettingUp = () => Boolean(health?.pauses.includes("set-up"));

async function locate(name, fields) {
  const isFrozen = performance.now() - picture.at > FROZEN_AFTER_MS || health?.problems.naoqi || health?.problems.camera;
  if (isFrozen) throw new Error(_("This picture is old, so nothing was changed. Tap again once it moves."));
  return { name, ...(await (await ask("locate", "POST", fields)).json()) };
}

async function turnTo([yaw, pitch], progress) {
  if (health?.pauses.includes("resting")) progress(_("Waking Pepper…"));
  head = [Math.max(-2, Math.min(2, yaw)), Math.max(-0.7, Math.min(0.44, pitch))];
  await ask("head", "PUT", { yaw: head[0], pitch: head[1] });
}

function chooseTask(task) {
  byId("task").value = task;
  for (const part of document.querySelectorAll(".placing")) part.hidden = task !== "place";
  byId("camera").classList.toggle("realigning", task === "realign"); // a mark must not take a tap at a base beneath it
  firstTap = null;
}

async function place(name, pixel) {
  const height = numberIn(byId("height")) / 100;
  await ask("objects", "POST", await locate(name, { ...pixel, height, in_line_with: byId("in-line").value || null }));
  return _("Placed {name}.", { name });
}

async function realignWith(name, pixel) {
  if (!site.objects.some((thing) => thing.name.toLowerCase() === name.toLowerCase())) throw new Error(_("Choose a product that is on display."));
  const point = await locate(name, { ...pixel, known: name });
  if (!firstTap) {
    firstTap = point;
    return _("Found {name}. Now choose a second product, and tap its base.", { name });
  }
  const products = [firstTap, point];
  firstTap = null;
  await ask("realign", "POST", { products });
  return _("Realigned.");
}

async function tapped(event) {
  if (!isSettingUp()) return _("Press Set up the display first.");
  const name = byId("product").value.trim();
  if (!name) throw new Error(_("Choose a product first."));
  const message = await (byId("task").value === "place" ? place : realignWith)(name, pixelAt(event));
  byId("product").value = "";
  return message;
}

const marks = new Marks((event, { name, level }, pixel) =>
  action(async () => {
    if (!pixel) return name;
    await ask("objects", "POST", await locate(name, { ...pixel, known: name, in_line_with: level ? name : null }));
    return _("Moved {name}.", { name });
  })(event),
);

function row({ key, name, where, surface, head }, index) {
  const find = action(async (_event, progress) => {
    if (!isSettingUp()) chooseTask(health.problems.moved ? "realign" : "place");
    byId("product").value = key;
    byId("height").value = Math.round(100 * surface);
    await turnTo(head, progress);
    byId("camera").scrollIntoView({ block: "nearest" });
  });
  const remove = once(async () => {
    await ask("objects", "DELETE", { name: key });
    return _("Removed {name}. Undo brings it back.", { name });
  });
  return element(
    "li",
    { product: key },
    element("b", {}, index + 1),
    element("span", {}, name),
    element("output", { title: _("How often a first look at it should be read rightly") }),
    element("div", {}, element("small", {}, where), element("small", { className: "mistake" })),
    element("button", { onclick: find, ariaLabel: _("Find {name}", { name }), title: _("Turn the head to it") }, _("Find")),
    element("button", { onclick: remove, ariaLabel: _("Remove {name}", { name }) }, _("Remove")),
  );
}

on("site", (news) => {
  [site, display] = [news.site, news.overview.display];
  const names = site.objects.map((thing) => thing.name);
  const choices = new Map([...names, ...site.products].map((name) => [name.toLowerCase(), name]));
  byId("products").replaceChildren(...[...choices.values()].map((name) => new Option(name)));
  const inLine = names.includes(byId("in-line").value) ? byId("in-line").value : "";
  byId("in-line").replaceChildren(new Option(_("Distance from the tap"), ""), ...names.map((name) => new Option(_("In line with {name}", { name }), name)));
  byId("in-line").value = inLine;
  byId("placed").replaceChildren(...display.map(row));
  byId("placed-count").textContent = plural(display.length, _("{count} product"), _("{count} products"));
  [byId("visitor").min, byId("visitor").max] = news.overview.visitor_range.map((metres) => Math.round(100 * metres));
  showValue(byId("visitor"), Math.round(100 * site.visitor[0]));
});

on("health", (latest) => {
  health = latest;
  byId("setting-up").hidden = byId("turn").hidden = !isSettingUp();
  byId("invite").hidden = isSettingUp();
  byId("camera").classList.toggle("setting-up", isSettingUp());
  if (!isSettingUp()) zoomBy(0);
});

on("live", (live) => {
  if (live.t !== picture.t) picture = { t: live.t, at: performance.now() };
  marks.show(live.marks);
  if (live.pauses.includes("set-up")) byId("caption").textContent = HINTS[byId("task").value];
});

byId("view").onclick = (event) => document.body.dataset.tab === "display" && action(tapped)(event);
byId("task").onchange = ({ target }) => chooseTask(target.value);
byId("done").onclick = action(async () => void (await ask("head", "DELETE")));
byId("set-up").onclick = action((_event, progress) => {
  chooseTask(health?.problems.moved ? "realign" : "place");
  return turnTo(DOWN_AHEAD, progress);
});
byId("visitor").onchange = action(async ({ target }) => {
  await ask("visitor", "PUT", { x: numberIn(target) / 100, y: site.visitor[1] });
  return _("Saved.");
});
for (const button of document.querySelectorAll("[data-turn]")) {
  button.onclick = action((_event, progress) => turnTo(button.dataset.turn.split(",").map((step, axis) => head[axis] + Number(step)), progress));
}
