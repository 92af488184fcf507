// "Test the display": Pepper asks a member of staff to look at each product, and this shows how that went.
import { byId, element } from "../live.js";
import { _, moment, percent } from "../texts.js";
import { ask, on, poll } from "./api.js";
import { action } from "./controls.js";

const INVITATION = _("Stand where visitors do. Pepper asks you to look at each product, and stores no picture.");
let shown = null; // the answer, as it came
let isRunning = false;
let isOutdated = true;
let isSettingUp = false;

function productRow([name, { looks, right, taken_for }]) {
  const mistake = taken_for.length ? _("Taken for {names}.", { names: [...new Set(taken_for)].join(", ") }) : "";
  return element("li", {}, element("span", {}, name, element("small", {}, mistake)), element("output", { className: right < looks ? "confused" : "" }, _("{right} of {looks}", { right, looks })));
}

function result({ right, objects, unseen, shifted }) {
  const warnings = [shifted, unseen.length && _("Pepper saw no look at these: {names}.", { names: unseen.join(", ") })].filter(Boolean);
  return [
    right === null ? "" : element("p", { className: "figure" }, element("b", {}, percent(right)), element("span", {}, _("Looks that Pepper read rightly in the last test"))),
    ...warnings.map((sentence) => element("p", { className: "warning" }, sentence)),
    element("ul", {}, ...Object.entries(objects).map(productRow)),
  ];
}

function show({ running, last }) {
  isRunning = Boolean(running);
  byId("display-test").hidden = false;
  byId("start-test").hidden = isRunning;
  byId("stop-test").hidden = !isRunning;
  byId("test-state").className = running ? "asking" : "note";
  byId("test-state").replaceChildren(...(running ? [running.product ? _("Look at {product}.", running) : _("Stand where visitors do, and look at Pepper."), element("progress", { value: running.done, max: running.of })] : [INVITATION]));
  byId("tested-at").textContent = last && !running ? moment(new Date(last.at)) : "";
  byId("test-result").replaceChildren(...(last && !running ? result(last) : []));
}

async function update() {
  const answer = await poll("display-test").then((response) => response.ok && response.text()).catch(() => null);
  if (!answer) return;
  isOutdated = false;
  if (answer !== shown) show(JSON.parse((shown = answer)));
}

for (const topic of ["tab", "site"]) on(topic, () => (isOutdated = true));
on("health", (health) => {
  isSettingUp = Boolean(health?.pauses.includes("set-up"));
  if (health && document.body.dataset.tab === "display" && (isRunning || isOutdated)) update();
});

byId("start-test").onclick = action(async ({ detail }) => {
  if (detail > 1) return; // each button takes the other's place, under a double click
  if (isSettingUp) await ask("head", "DELETE");
  await ask("display-test", "POST");
  await update();
});
byId("stop-test").onclick = action(async ({ detail }) => {
  if (detail > 1) return;
  await ask("display-test", "DELETE");
  await update();
});
