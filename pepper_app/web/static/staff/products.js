// The product list, with what was understood of it, and the products' pictures.
import { byId, element } from "../live.js";
import { _, plural } from "../texts.js";
import { ask, on, upload } from "./api.js";
import { action, takeFiles } from "./controls.js";
import { describe, review } from "./review.js";
import { forTheTablet, tabletAddress } from "./pictures.js";

const FIT_FOR_CARDS = ["variant", "sku", "stock", "group"];
const PATIENCE_FOR_MANY_MS = 600_000;
let listName;

function showCardColumns(site, catalogue) {
  const used = Object.entries(catalogue?.understood ?? {}).flatMap(([meaning, headings]) => (FIT_FOR_CARDS.includes(meaning) ? [] : headings));
  const others = Object.entries(catalogue?.fields ?? {}).filter(([, heading]) => !used.includes(heading));
  const columns = new Map([...site.card ?? []].map((field) => [field, field]).concat(others));
  const onchange = action(async () => {
    const card = [...byId("card-columns").querySelectorAll(":checked")].map((box) => box.value);
    await ask("settings", "PATCH", { card: card.length ? card : null });
    return _("Saved.");
  });
  const choice = ([value, heading]) => element("label", {}, element("input", { type: "checkbox", value, checked: site.card?.includes(value), onchange }), heading);
  byId("card-columns").hidden = !columns.size;
  byId("card-columns").lastChild.replaceChildren(...[...columns].map(choice));
}

function pictureChooser(overview, { key, name, image }) {
  const onchange = action(async ({ target }) => {
    await upload("picture", "PUT", await forTheTablet(takeFiles(target)[0]), { product: key });
    return _("{name} has its picture.", { name });
  });
  const src = tabletAddress(overview, "image", { product: key, version: image });
  const picture = image ? element("img", { src, alt: "", loading: "lazy" }) : element("i", {}, _("Add a picture"));
  return element("li", {}, element("label", {}, picture, name, element("input", { type: "file", accept: "image/*", ariaLabel: _("Picture of {name}", { name }), onchange })));
}

on("site", ({ site, overview }) => {
  byId("summary").replaceChildren(...(overview.catalogue ? describe(overview.catalogue) : []));
  byId("list-options").hidden = byId("change-columns").hidden = !overview.catalogue;
  listName = overview.catalogue?.file;
  showCardColumns(site, overview.catalogue);
  byId("pictured").replaceChildren(...overview.display.map((product) => pictureChooser(overview, product)));
});

byId("catalogue").onchange = action(async ({ target }, progress) => {
  const [chosen] = takeFiles(target);
  progress(_("Reading {name}…", { name: chosen.name }));
  // A copy, so that what is used is what was reviewed, even if the file is saved again meanwhile.
  const file = new File([await chosen.slice(0, 10_000_000).arrayBuffer()], chosen.name);
  await review(file);
});

byId("change-columns").onclick = action(async () => review(new File([await (await ask("catalogue")).blob()], listName)));

// They go to the robot together, so that they are one change, which one Undo takes back.
byId("pictures").onchange = action(async ({ target }, progress) => {
  const [files, batch, mistakes] = [takeFiles(target), new FormData(), []];
  for (const [index, file] of files.entries()) {
    progress(_("Preparing picture {number} of {count}…", { number: index + 1, count: files.length }));
    await forTheTablet(file).then((small) => batch.append("files", small), (error) => mistakes.push(error.message));
  }
  progress(_("Sending the pictures…"));
  const { unmatched = [] } = batch.has("files") ? await (await ask("batch", "POST", batch, PATIENCE_FOR_MANY_MS)).json() : {};
  mistakes.push(...unmatched.map((name) => _("No product is named like {name}. Rename it, or choose it beside its product.", { name })));
  const count = files.length - mistakes.length;
  if (!mistakes.length) return plural(count, _("Added {count} picture."), _("Added {count} pictures."));
  const all = { all: files.length };
  const added = plural(count, _("Added {count} picture of {all}.", all), _("Added {count} pictures of {all}.", all));
  throw new Error([added, ...mistakes.slice(0, 3)].join(" "));
});
