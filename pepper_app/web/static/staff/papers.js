// The report, the sign and the rest. They need the secret, so they are fetched here and not linked.
import { byId, element } from "../live.js";
import { _ } from "../texts.js";
import { ask, on } from "./api.js";
import { action, numberIn, once, showValue } from "./controls.js";

let store = "Pepper";
on("site", ({ site }) => (store = site.name ?? "Pepper"));

for (const button of document.querySelectorAll("[data-paper]")) {
  const path = button.dataset.paper;
  button.onclick = action(async (_event, progress) => {
    // A browser opens a window only straight after a click, and a long report takes seconds.
    const tab = path.endsWith(".html") && open();
    try {
      progress(_("One moment…"));
      const href = URL.createObjectURL(await (await ask(path)).blob());
      if (tab) tab.location = href;
      else element("a", { href, download: path === "journal" ? `${store}.sqlite` : `${store} ${path.split("/")[1]}` }).click();
    } catch (error) {
      if (tab) tab.close();
      throw error;
    }
  });
}

async function showRetention() {
  const { days, proposed, overdue } = await (await ask("retention")).json();
  const sentences = [
    days ? _("Visits are kept for {days} days.", { days }) : _("Every visit is kept until you set a period."),
    proposed && _("The site asks for {proposed} days. To take that up, enter it here.", { proposed }),
    overdue && _("Some records are older than that by Pepper's clock. Set the period again to check the date and delete them."),
  ];
  byId("retention-state").textContent = sentences.filter(Boolean).join(" ");
  showValue(byId("retention"), days);
}
const showIfOpen = () => byId("retention").checkVisibility() && showRetention().catch(() => {}); // the page says when Pepper is down
on("tab", showIfOpen);
on("site", showIfOpen);

byId("retention-form").onsubmit = (event) => event.preventDefault();
byId("save-retention").onclick = once(async () => {
  const days = Math.round(numberIn(byId("retention")));
  const { today, records, needs_confirming } = await (await ask("retention/preview", "POST", { days })).json();
  const question = [
    _("Keep visits for {days} days?", { days }),
    "",
    _("Today is {today} by Pepper's clock.", { today }),
    _("Records that will be deleted now, for good: {records}.", { records }),
  ].join("\n");
  const isConfirmed = !needs_confirming || confirm(question);
  if (isConfirmed) await ask("retention", "PUT", { days, records });
  byId("retention").blur();
  await showRetention();
  return isConfirmed ? _("Saved. Print the sign again.") : _("Nothing was changed.");
});
