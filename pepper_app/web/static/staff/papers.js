// The report, the sign and the rest. They need the secret, so they are fetched here and not linked.
import { element } from "../live.js";
import { ask, on } from "./api.js";
import { action } from "./controls.js";

let store = "Pepper";
on("site", ({ site }) => (store = site.name ?? "Pepper"));

for (const button of document.querySelectorAll("[data-paper]")) {
  const path = button.dataset.paper;
  button.onclick = action(async (_, progress) => {
    // A browser opens a window only straight after a click, and a long report takes seconds.
    const tab = path.endsWith(".html") && open();
    try {
      progress("One moment…");
      const href = URL.createObjectURL(await (await ask(path)).blob());
      if (tab) tab.location = href;
      else element("a", { href, download: path === "journal" ? `${store}.sqlite` : `${store} ${path.split("/")[1]}` }).click();
    } catch (error) {
      if (tab) tab.close();
      throw error;
    }
  });
}
