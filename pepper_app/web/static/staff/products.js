// The product list, with what was understood of it, and the products' pictures.
import { byId, element } from "../live.js";
import { ask, on, upload } from "./api.js";
import { action, plural, takeFiles } from "./controls.js";
import { forTheTablet, tabletAddress } from "./pictures.js";

const MEANINGS = { name: "Name", price: "Price", sale_price: "Sale price", old_price: "Price before a sale", description: "Description", summary: "Short description", image: "Picture", variant: "Variant" };
const LISTS = {
  no_price: "Without a price",
  no_picture: "Without a picture",
  web_picture: "Picture only on the web",
  added: "Goes on display",
  moved: "Moves",
  removed: "Leaves the display",
};

const facts = (pairs) => element("dl", { className: "facts" }, ...pairs.flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]));
const some = ({ count, names }) => names.join(", ") + (count > names.length ? ` and ${(count - names.length).toLocaleString("en")} more` : "");

function describe(summary) {
  const { understood } = summary;
  const columns = Object.keys(MEANINGS).filter((key) => understood[key] || ["price", "image"].includes(key));
  return [
    element("h3", {}, `${summary.file}: ${plural(summary.count, "product")}`),
    facts([
      ...columns.map((key) => [MEANINGS[key], understood[key] ? `From the column “${understood[key].join("” or “")}”` : "No column was found"]),
      ...(understood.x ? [["Position", "From the columns x, y and z"]] : []),
      ...Object.keys(LISTS).filter((key) => summary[key]?.count).map((key) => [`${LISTS[key]} (${summary[key].count})`, some(summary[key])]),
    ]),
    ...(summary.web_picture.count ? [element("p", { className: "warning" }, "Pepper fetches nothing from the web. Save those pictures, and press Add pictures.")] : []),
    ...(summary.needs_currency ? [element("p", { className: "warning" }, "These prices have no currency. Enter it under Currency, and Pepper adds it.")] : []),
  ];
}

function review(file, summary) {
  const sample = summary.sample.map(({ name, price, description }) => element("li", {}, element("span", {}, name, element("small", {}, description)), price));
  byId("review-body").replaceChildren(
    ...describe(summary),
    element("h3", {}, "The first products, as Pepper will present them"),
    element("ul", { className: "sample" }, ...sample),
    ...summary.doubts.map((text) => element("p", { className: "warning" }, text)),
  );
  byId("use-list").onclick = action(async () => {
    await upload("catalogue", "PUT", file);
    return `${file.name} is in use.`;
  });
  byId("review").showModal();
  byId("review-body").scrollTop = 0;
}

function showCardColumns(site, catalogue) {
  const used = Object.values(catalogue?.understood ?? {}).flat();
  const others = Object.entries(catalogue?.fields ?? {}).filter(([, heading]) => !used.includes(heading));
  const columns = new Map([...site.card ?? []].map((field) => [field, field]).concat(others));
  const onchange = action(async () => {
    const card = [...byId("card-columns").querySelectorAll(":checked")].map((box) => box.value);
    await ask("settings", "PATCH", { card: card.length ? card : null });
    return "Saved.";
  });
  const choice = ([value, heading]) => element("label", {}, element("input", { type: "checkbox", value, checked: site.card?.includes(value), onchange }), heading);
  byId("card-columns").hidden = !columns.size;
  byId("card-columns").lastChild.replaceChildren(...[...columns].map(choice));
}

function pictureChooser(overview, { key, name, image }) {
  const onchange = action(async ({ target }) => {
    await upload("picture", "PUT", await forTheTablet(takeFiles(target)[0]), { product: key });
    return `${name} has its picture.`;
  });
  const src = tabletAddress(overview, "image", { product: key, version: image });
  const picture = image ? element("img", { src, alt: "", loading: "lazy" }) : element("i", {}, "Add a picture");
  return element("li", {}, element("label", {}, picture, name, element("input", { type: "file", accept: "image/*", ariaLabel: `Picture of ${name}`, onchange })));
}

on("site", ({ site, overview }) => {
  byId("summary").replaceChildren(...(overview.catalogue ? describe(overview.catalogue) : []));
  byId("list-options").hidden = !overview.catalogue;
  showCardColumns(site, overview.catalogue);
  byId("pictured").replaceChildren(...overview.display.map((product) => pictureChooser(overview, product)));
});

byId("catalogue").onchange = action(async ({ target }, progress) => {
  const [chosen] = takeFiles(target);
  progress(`Reading ${chosen.name}…`);
  // A copy, so that what is used is what was reviewed, even if the file is saved again meanwhile.
  const file = new File([await chosen.slice(0, 10_000_000).arrayBuffer()], chosen.name);
  review(file, await (await upload("catalogue/preview", "POST", file)).json());
});

byId("pictures").onchange = action(async ({ target }, progress) => {
  const [files, mistakes] = [takeFiles(target), []];
  for (const [index, file] of files.entries()) {
    progress(`Adding picture ${index + 1} of ${files.length}…`);
    try {
      await upload("picture", "PUT", await forTheTablet(file));
    } catch (error) {
      mistakes.push(error.message);
    }
  }
  const added = `Added ${plural(files.length - mistakes.length, "picture")}`;
  if (mistakes.length) throw new Error(`${added} of ${files.length}. ${mistakes.slice(0, 3).join(" ")}`);
  return `${added}.`;
});
