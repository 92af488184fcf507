import { byId, element, LiveView } from "./live.js";

const DISPLAY = [0, 0.4];
const PAUSES = {
  staff: "Paused by staff.",
  "set-up": "Setting up: choose a product, then tap its base in the picture.",
  moved: "Paused until it is realigned.",
  neck: "Paused while the neck cools.",
  resting: "Pepper is resting.",
};

let site, live;
let head = DISPLAY;
let firstTap = null;

function send(path, method = "GET", body = undefined) {
  const headers = { Authorization: `Bearer ${localStorage.secret}`, "Content-Type": "application/json" };
  return fetch(`api/${path}`, { method, headers, body: body instanceof File ? body : JSON.stringify(body) });
}

async function ask(...request) {
  const response = await send(...request);
  if (!response.ok) throw new Error((await response.json().catch(() => ({ error: response.statusText }))).error);
  return response;
}

function say(message) {
  Object.assign(byId("said"), { textContent: message, hidden: !message });
}

// Wraps what a control does: its mistakes are shown, and so is the site that results.
const action = (work) => async (event) => {
  try {
    say((await work(event)) ?? "");
    await showSite();
  } catch (error) {
    say(error.message);
  }
};

const view = new LiveView(send);

async function showSite() {
  site = await (await ask("site")).json();
  view.showSite(site);
  const names = site.objects.map((thing) => thing.name);
  byId("products").replaceChildren(...[...new Set([...names, ...site.products])].map((name) => new Option(name)));
  byId("in-line").replaceChildren(new Option("Distance from the tap", ""), ...names.map((name) => new Option(`In line with ${name}`, name)));
  byId("warnings").replaceChildren(...site.warnings.map((textContent) => element("li", { className: "warning", textContent })));
  byId("visitor").value = Math.round(100 * site.visitor[0]);
  byId("placed").replaceChildren(
    ...site.objects.map(({ name, position: [x, y, z] }) => {
      const where = `${Math.round(100 * x)} cm ahead, ${Math.round(100 * Math.abs(y))} ${y < 0 ? "right" : "left"}, ${Math.round(100 * z)} high`;
      const onclick = action(async () => void (await ask("objects", "DELETE", { name })));
      const item = element("li");
      item.append(name, element("span", { className: "note", textContent: where }), element("button", { textContent: "Remove", onclick }));
      return item;
    }),
  );
}

function showHealth(step) {
  live = step;
  const [problems, settingUp] = [Object.values(live.problems), live.pauses.includes("set-up")];
  byId("problems").replaceChildren(...problems.map((textContent) => element("li", { textContent })));
  byId("healthy").hidden = problems.length > 0;
  byId("put-back").hidden = !live.problems.moved;
  byId("counts").textContent = `${live.counts.visits} visits, ${live.counts.looks} looks and ${live.counts.taps} taps since it started`;
  byId("pause").textContent = live.pauses.includes("staff") ? "Resume" : "Pause";
  byId("setting-up").hidden = !settingUp;
  byId("view").classList.toggle("tappable", settingUp);
  if (live.pauses.length) byId("caption").textContent = PAUSES[settingUp ? "set-up" : live.pauses[0]];
}

async function turnTo([yaw, pitch]) {
  head = [Math.max(-2, Math.min(2, yaw)), Math.max(-0.7, Math.min(0.44, pitch))];
  await ask("head", "PUT", { yaw: head[0], pitch: head[1] });
}

async function tapped({ offsetX, offsetY, target }) {
  if (!live.pauses.includes("set-up")) return "";
  const name = byId("product").value.trim();
  if (!name) return "Choose a product first.";
  const pixel = { x: (640 * offsetX) / target.clientWidth, y: (480 * offsetY) / target.clientHeight };
  const locate = async (more) => ({ name, ...(await (await ask("locate", "POST", { ...pixel, ...more })).json()) });
  if (byId("task").value === "place") {
    await ask("objects", "POST", await locate({ height: byId("height").value / 100, in_line_with: byId("in-line").value || null }));
    byId("product").value = "";
    return `Placed ${name}.`;
  }
  if (!site.objects.some((thing) => thing.name.toLowerCase() === name.toLowerCase())) return "Choose a product that is on display.";
  const point = await locate({ known: name });
  byId("product").value = "";
  if (!firstTap) {
    firstTap = point;
    return `Found ${name}. Now choose a second product, and tap its base.`;
  }
  const products = [firstTap, point];
  firstTap = null;
  await ask("realign", "POST", { products });
  return "Realigned.";
}

function chooseTask(task) {
  byId("task").value = task;
  byId("placing").hidden = task !== "place";
  firstTap = null;
}

byId("view").onclick = action(tapped);
byId("task").onchange = ({ target }) => chooseTask(target.value);
byId("pause").onclick = action(async () => void (await ask("paused", "PUT", { paused: !live.pauses.includes("staff") })));
byId("done").onclick = action(async () => void (await ask("head", "DELETE")));
byId("put-back").onclick = action(async () => void (await ask("put-back", "POST")));
byId("set-up").onclick = action(() => {
  chooseTask(live.problems.moved ? "realign" : "place");
  return turnTo(DISPLAY);
});
byId("visitor").onchange = action(async ({ target }) => void (await ask("visitor", "PUT", { x: target.value / 100, y: site.visitor[1] })));
byId("catalogue").onchange = action(async ({ target }) => {
  await ask("catalogue", "PUT", target.files[0]).finally(() => (target.value = ""));
  return "The catalogue is in use.";
});
for (const button of document.querySelectorAll("[data-turn]")) {
  button.onclick = action(() => turnTo(button.dataset.turn.split(",").map((step, axis) => head[axis] + Number(step))));
}
for (const button of document.querySelectorAll("[data-report]")) {
  const name = button.dataset.report;
  button.onclick = action(async () => {
    const href = URL.createObjectURL(await (await ask(`report/${name}`)).blob());
    element("a", name.endsWith(".csv") ? { href, download: name } : { href, target: "_blank" }).click();
  });
}

async function open(secret) {
  if (secret) localStorage.secret = secret.trim();
  history.replaceState(null, "", location.pathname);
  const allowed = (await send("health").catch(() => ({}))).ok;
  byId("login").hidden = allowed;
  byId("refused").hidden = allowed || !secret;
  byId("page").hidden = !allowed;
  if (allowed) {
    await showSite();
    view.run(200, showHealth, "Pepper does not answer. This page keeps trying.");
  }
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  open(byId("secret").value);
};
open(location.hash.slice(1));
