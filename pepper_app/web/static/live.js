// The staff page's live view: picture, state, timings, plan and beliefs.
import { Plan } from "./plan.js";
import { _, number, percent } from "./texts.js";

const UNLISTED = _("a place that is not listed");
const ANSWERS = { robot: _("eye contact"), in_frame: _("in the frame"), out_of_frame: _("out of the frame") };
const CAPTIONS = {
  idle: () => _("Waiting for someone to make eye contact."),
  mutual_gaze: () => _("Watching where its partner looks."),
  following_gaze: (target) => _("Turning to: {target}", { target: target ?? UNLISTED }),
  target_reached: (target) => _("Looking at: {target}", { target: target ?? UNLISTED }),
  return_to_neutral: () => _("Turning back."),
};

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export class LiveView {
  constructor(get) {
    this.get = get;
    this.averages = {};
  }

  showSite(site, onPick) {
    this.plan = new Plan(byId("plan"), site, onPick);
    const rows = site.hypotheses.map((name) => element("label", {}, element("span", {}, name), element("progress", { value: 0 }), element("output")));
    byId("beliefs").replaceChildren(...rows);
  }

  async run(periodMs, onStep, whenGone, isWanted = () => true) {
    try {
      const response = isWanted() && (await this.get("live"));
      if (response?.ok) {
        const live = await response.json();
        const picture = await createImageBitmap(await (await this.get("view.jpg")).blob());
        byId("view").getContext("2d").drawImage(picture, 0, 0);
        picture.close();
        this.show(live);
        onStep(live);
      }
    } catch {
      byId("caption").textContent = whenGone;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
    setTimeout(() => this.run(periodMs, onStep, whenGone, isWanted), periodMs);
  }

  show(live) {
    for (const item of byId("states").children) item.ariaCurrent = String(item.dataset.state === live.state);
    byId("caption").textContent = CAPTIONS[live.state](live.target);
    [...byId("beliefs").children].forEach(({ children: [, bar, share] }, index) => {
      bar.value = live.belief?.[index] ?? 0;
      share.value = live.belief ? percent(bar.value) : "";
    });
    for (const id of ["vision", "decision"]) {
      const milliseconds = live[`${id}_ms`];
      this.averages[id] = 0.95 * (this.averages[id] ?? milliseconds) + 0.05 * milliseconds;
      byId(id).textContent = _("{time} ms a frame", { time: number(this.averages[id], 1) });
    }
    byId("looking").textContent = live.looking.map((answer) => ANSWERS[answer]).join(", ") || "–";
    byId("head").textContent = live.head.map((angle) => `${Math.round((angle * 180) / Math.PI)}°`).join(", ");
    byId("clock").textContent = `${number(live.t, 1)} s`;
    this.plan.show(live);
  }
}
