// The store's own settings, and how they look: on this page, and in the preview of the tablet.
import { byId } from "../live.js";
import { _ } from "../texts.js";
import { ask, on, upload } from "./api.js";
import { action, showValue, takeFiles } from "./controls.js";
import { forTheTablet, tabletAddress } from "./pictures.js";

const USUAL_HOURS = "09:00-18:00";
const settings = document.querySelectorAll("[data-setting]");
const days = [...byId("hours").querySelectorAll("input")];
let previewAddress, savedHours;

async function save(changes) {
  await ask("settings", "PATCH", changes);
  return _("Saved.");
}

function showBrand(overview) {
  const { name, logo, deep } = overview.store;
  document.documentElement.style.setProperty("--brand", deep);
  byId("store-name").textContent = name ?? "Pepper";
  document.title = name ? `Pepper: ${name}` : _("Pepper: staff");
  byId("header-logo").hidden = byId("remove-logo").hidden = !logo;
  if (logo) byId("header-logo").src = tabletAddress(overview, "logo", { version: logo });
}

// Hours that are being edited are left alone, unless the saved ones have changed.
function showHours(hours) {
  if (JSON.stringify(hours ?? null) === savedHours) return;
  savedHours = JSON.stringify(hours ?? null);
  byId("always-open").checked = byId("hours").hidden = !hours;
  byId("hours-unsaved").hidden = true;
  for (const day of days) day.value = (hours?.[day.id.toLowerCase()] ?? hours ?? USUAL_HOURS).replace("closed", _("closed"));
}

// A Japanese keyboard gives wide digits, a wave for a range, and its own comma.
function typedHours(day) {
  const text = day.value.normalize("NFKC").replace(/[~〜]/g, "-").replaceAll("、", ",").trim();
  return ["", _("closed")].includes(text.toLowerCase()) ? "closed" : text;
}

function showPreview() {
  const address = byId("tablet").classList.contains("elsewhere") ? "about:blank" : previewAddress;
  if (address && byId("preview").getAttribute("src") !== address) byId("preview").src = address;
}

byId("zones").append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
on("tab", showPreview);
on("site", ({ site, overview }) => {
  if (!byId("language").length) {
    const options = Object.entries(overview.languages).map(([name, isTranslated]) => new Option(isTranslated ? _(name) : _("{language} (texts in English)", { language: _(name) }), name));
    byId("language").append(...options);
  }
  for (const field of settings) showValue(field, site[field.dataset.setting]);
  byId("listen").checked = Boolean(site.listen);
  showBrand(overview);
  showHours(site.hours);
  byId("tablet-link").href = previewAddress = tabletAddress(overview, "", { preview: 1 });
  showPreview();
});

// A control never goes on showing a value that was refused.
const orElse = (putBack) => (error) => {
  putBack();
  throw error;
};

for (const field of settings) {
  const putBack = () => (field.value = field.dataset.saved);
  field.onchange = action(() => save({ [field.dataset.setting]: field.value.trim() || null }).catch(orElse(putBack)));
}

byId("listen").onchange = action(({ target }) => save({ listen: target.checked || null }).catch(orElse(() => (target.checked = !target.checked))));

byId("logo").onchange = action(async ({ target }) => {
  await upload("logo", "PUT", await forTheTablet(takeFiles(target)[0]));
  return _("Saved.");
});
byId("remove-logo").onclick = action(async () => void (await ask("logo", "DELETE")));

byId("always-open").onchange = action(({ target }) => {
  byId("hours").hidden = target.checked;
  byId("hours-unsaved").hidden = target.checked;
  if (target.checked) return save({ hours: null }).catch(orElse(() => (target.checked = byId("hours").hidden = false)));
});
byId("hours").oninput = () => (byId("hours-unsaved").hidden = false);
byId("copy-monday").onclick = () => {
  for (const day of days) day.value = days[0].value;
  byId("hours").oninput();
};
byId("hours").onsubmit = (event) => event.preventDefault();
byId("save-hours").onclick = action(async () => {
  const message = await save({ hours: Object.fromEntries(days.map((day) => [day.id, typedHours(day)])) });
  byId("hours-unsaved").hidden = true;
  return message;
});
