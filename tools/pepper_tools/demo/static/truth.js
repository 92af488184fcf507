// Says in words what the visitor really does, what Pepper does and believes, and whether it was right.
import { byId, element } from "/static/live.js";
import { brief, LONG } from "./names.js";

const MOST_LINES = 9;
const UNLISTED = "an unlisted place";
const OTHERS = { robot: "Pepper", tablet: "Pepper's tablet" };
const ANSWERS = { robot: "eye contact", in_frame: "in the frame", out_of_frame: "out of the frame" };
const DOING = {
  idle: () => "waiting for a visitor",
  mutual_gaze: () => "watching their eyes",
  following_gaze: (target) => `turning to: ${target ?? UNLISTED}`,
  target_reached: (target) => `looking at: ${target ?? UNLISTED}`,
  return_to_neutral: () => "turning back",
};
const VERDICTS = {
  right: ({ chosen }) => `Right: ${chosen}.`,
  asked: ({ chosen }) => `Right after asking: ${chosen}.`,
  corrected: ({ chosen }) => `Corrected to ${chosen}.`,
  unsure: ({ chosen }) => `Unsure, so it asks about ${chosen}.`,
  wrong: ({ chosen, looked_at }) => `Wrong: it chose ${chosen}, ${looked_at ? `not ${looked_at}` : "which nobody looked at"}.`,
  missed: ({ looked_at }) => `Missed: no answer to ${looked_at}.`,
  waiting: () => "It has not answered yet.",
  brief: () => "That look was too short to answer.",
  busy: () => "It was paused, or showing something else.",
  "left alone": () => "Right: it leaves the passer-by alone.",
  disturbed: () => "Wrong: it answered a passer-by.",
};

// Screen readers announce every change, so unchanged text is left alone.
export function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  byId(id).classList.toggle("long", text.length > (id === "verdict" ? 44 : LONG));
}

export class Truth {
  constructor(site) {
    this.names = site.objects.map(({ name }) => name);
    const areLong = document.body.classList.toggle("long-names", this.names.some((name) => name.length > LONG));
    this.mostOdds = areLong ? Math.ceil(MOST_LINES / 2) : MOST_LINES;
    this.rows = site.hypotheses
      .map((name, index) => this.names[index] ?? OTHERS[name] ?? name)
      .map((name) => element("div", { title: name }, element("span", {}, brief(name, this.names)), element("output")));
    byId("odds").replaceChildren(...this.rows);
  }

  show(live) {
    say("really", this.really(live));
    say("caption", live.paused ? "paused" : DOING[live.state](live.target));
    say("looking", live.looking.map((answer) => ANSWERS[answer]).join(", "));
    this.showVerdict(live);
    const { says, gesture } = live.deed ?? {};
    Object.assign(byId("deed"), { hidden: !live.deed, textContent: says ? `Visitor: “${says}”` : `The visitor ${gesture === "nod" ? "nods" : "shakes their head"}.` });
    Object.assign(byId("mistake"), { hidden: !live.mistake, textContent: live.mistake ?? "" });
    byId("answers").hidden = !live.simulated;
    byId("words").disabled = byId("speak").disabled = !live.listening;
    const odds = this.rows.map((_, index) => live.belief?.[index] ?? 0);
    const likeliest = [...odds.keys()].sort((a, b) => odds[b] - odds[a]).slice(0, this.mostOdds);
    this.rows.forEach((row, index) => {
      row.hidden = !likeliest.includes(index);
      row.style.setProperty("--share", `${100 * odds[index]}%`);
      row.lastChild.value = live.belief ? `${Math.round(100 * odds[index])}%` : "";
    });
  }

  really({ simulated, looks, visitors }) {
    if (!simulated) return "only they can tell";
    if (looks.length) return [...new Set(looks)].join(", and ");
    return Object.keys(visitors).length ? "the way ahead" : "nobody is here";
  }

  showVerdict({ simulated, verdict, score }) {
    const before = simulated ? "No look yet." : "You be the judge.";
    byId("verdict").className = verdict?.outcome ?? "";
    const briefly = Object.entries(verdict ?? {}).map(([key, name]) => [key, typeof name === "string" && brief(name, this.names)]);
    say("verdict", verdict ? VERDICTS[verdict.outcome](Object.fromEntries(briefly)) : before);
    say("score", Object.keys(VERDICTS).filter((outcome) => score[outcome]).map((outcome) => `${score[outcome]} ${outcome}`).join(" · "));
  }
}
