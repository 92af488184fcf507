// The display's score: over all, and beside each product. It is published as "score", with the groups.
import { byId, element } from "../live.js";
import { _, percent } from "../texts.js";
import { ask, on, publish } from "./api.js";

let latest;

on("site", async ({ site }) => {
  latest = site;
  const score = await ask("score").then((response) => response.json()).catch(() => null);
  if (site !== latest) return;
  if (score) publish("score", score);
  else byId("score").textContent = "";
});

on("score", ({ right, objects, mistakes, alike }) => {
  byId("arrange").classList.toggle("main", right === null);
  if (right === null) byId("score").textContent = _("Pepper can tell you where each product should stand.");
  else byId("score").replaceChildren(element("b", {}, percent(right)), element("span", {}, _("First looks that Pepper should read rightly")));
  const confused = new Set(alike.flat());
  for (const row of byId("placed").children) {
    if (!Object.hasOwn(objects, row.product)) continue; // the site has changed again
    Object.assign(row.querySelector("output"), { value: percent(objects[row.product]), className: confused.has(row.product) ? "confused" : "" });
    row.querySelector(".mistake").textContent = mistakes[row.product];
  }
});
