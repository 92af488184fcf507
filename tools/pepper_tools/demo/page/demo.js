import { Plan } from "./plan.js";

const REFRESH_MS = 50;
const CAPTIONS = {
  idle: () => "Waiting for someone to make eye contact.",
  mutual_gaze: () => "Watching where its partner looks.",
  following_gaze: (target) => `Turning to: ${target}`,
  target_reached: (target) => `Looking at: ${target}`,
  return_to_neutral: () => "Turning back.",
};

const byId = (id) => document.getElementById(id);
const site = await (await fetch("site")).json();
const plan = new Plan(byId("plan"), site, site.simulated && ((index) => fetch(`look/${index}`, { method: "PUT" })));
byId("hint").textContent = site.simulated ? "Click an object, and the person looks at it" : "Look into the lens first";

const bars = site.hypotheses.map((name) => {
  const [row, label, bar, share] = ["label", "span", "progress", "output"].map((tag) => document.createElement(tag));
  label.textContent = name;
  bar.value = 0;
  row.append(label, bar, share);
  byId("beliefs").append(row);
  return { bar, share };
});

const averages = {};
function showTiming(id, milliseconds) {
  averages[id] = 0.95 * (averages[id] ?? milliseconds) + 0.05 * milliseconds;
  byId(id).textContent = `${averages[id].toFixed(1)} ms a frame`;
}

function show(live) {
  for (const item of byId("states").children) item.ariaCurrent = String(item.dataset.state === live.state);
  byId("caption").textContent = CAPTIONS[live.state](live.target);
  bars.forEach(({ bar, share }, index) => {
    bar.value = live.belief?.[index] ?? 0;
    share.value = live.belief ? `${Math.round(100 * bar.value)}%` : "";
  });
  showTiming("vision", live.vision_ms);
  showTiming("decision", live.decision_ms);
  byId("head").textContent = live.head.map((angle) => `${Math.round((angle * 180) / Math.PI)}°`).join(", ");
  byId("clock").textContent = `${live.t.toFixed(1)} s`;
  plan.show(live);
}

async function refresh() {
  try {
    const response = await fetch("live");
    if (response.ok) {
      const live = await response.json();
      const picture = Object.assign(new Image(), { src: `view.jpg?t=${live.t}` });
      await picture.decode();
      byId("view").getContext("2d").drawImage(picture, 0, 0);
      show(live);
    }
    setTimeout(refresh, REFRESH_MS);
  } catch {
    byId("caption").textContent = "The demo has stopped. Start it again with: pepper-app demo";
    setTimeout(refresh, 1000);
  }
}

refresh();
