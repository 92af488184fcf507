// A product list before it is used: staff say which column is which, and see the cards that this would make.
import { byId, element } from "../live.js";
import { _, plural } from "../texts.js";
import { upload } from "./api.js";
import { action } from "./controls.js";

const MEANINGS = {
  name: _("Name"),
  price: _("Price"),
  sale_price: _("Sale price"),
  old_price: _("Price before a sale"),
  sale_starts: _("A sale's first day"),
  sale_ends: _("A sale's last day"),
  sale_period: _("A sale's first and last days"),
  currency: _("Currency"),
  description: _("Description"),
  summary: _("Short description"),
  image: _("Picture"),
  group: _("Group on the display"),
  stock: _("In stock"),
  sku: "SKU",
  variant: _("Variant, such as a size"),
  handle: _("Code that variants share"),
  parent: _("A variant's parent"),
  id: _("Number that names a parent"),
  store_view: _("Store view, whose rows are skipped"),
  x: _("Position, x"),
  y: _("Position, y"),
  z: _("Position, z"),
};
const DESCRIBED = ["name", "price", "sale_price", "old_price", "description", "summary", "image", "variant", "group"];
const SEVERAL = /^(description|summary|image|variant|sku|unused|name_|$)/; // meanings that more than one column may have
const LISTS = {
  no_price: _("Without a price"),
  no_picture: _("Without a picture"),
  web_picture: _("Picture only on the web"),
  added: _("Goes on display"),
  moved: _("Moves"),
  removed: _("Leaves the display"),
};
const ENCODINGS = {
  cp1252: _("Western Europe or the Americas"),
  cp932: _("Japan (Shift JIS)"),
  euc_jp: _("Japan (EUC-JP)"),
  cp1250: _("Central Europe"),
  cp1251: _("Cyrillic"),
  cp1253: _("Greece"),
  cp1254: _("Turkey"),
  cp1256: _("Arabic"),
  gb18030: _("China"),
  cp950: _("Taiwan"),
  cp949: _("Korea"),
  "mac-roman": _("An old Mac"),
};

const facts = (pairs) => element("dl", { className: "facts" }, ...pairs.flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]));
const some = ({ count, names }) => (count > names.length ? _("{names} and {count} more", { names: names.join(", "), count: count - names.length }) : names.join(", "));
const warning = (text) => element("p", { className: "warning" }, text);
const title = ({ file, count }) => element("h3", {}, file, ": ", plural(count, _("{count} product"), _("{count} products")));
const lacks = (summary) => Object.keys(LISTS).filter((key) => summary[key]?.count).map((key) => [`${LISTS[key]} (${summary[key].count})`, some(summary[key])]);

const advice = (summary) => [
  ...(summary.web_picture.count ? [_("Pepper fetches nothing from the web. Save those pictures, and press Add pictures.")] : []),
  ...(summary.needs_currency ? [_("These prices have no currency. Enter it under Currency, and Pepper adds it.")] : []),
];

// The list that is in use.
export function describe(summary) {
  const { understood } = summary;
  const source = (key) => (understood[key] ? _("From the column “{heading}”", { heading: understood[key].join("”, “") }) : _("No column was found"));
  const columns = DESCRIBED.filter((key) => understood[key] || ["price", "image"].includes(key)).map((key) => [MEANINGS[key], source(key)]);
  const position = understood.x ? [[_("Position"), _("From the columns x, y and z")]] : [];
  return [title(summary), facts([...columns, ...position, ...lacks(summary)]), ...advice(summary).map(warning)];
}

function card({ name, price, old_price: oldPrice, description, group, in_stock: isInStock }) {
  const notes = [description, group && _("Group: {group}", { group }), !isInStock && _("Out of stock")].filter(Boolean).map((text) => element("small", {}, text));
  return element("li", {}, element("span", {}, name, ...notes), element("s", {}, oldPrice), element("b", {}, price));
}

function outcome(summary) {
  const prices = summary.products.filter(({ field }) => field === "price").map(({ name, was, now }) => `${name}: ${was || "–"} → ${now || "–"}`);
  const changed = prices.length ? [[_("Prices that change on display ({count})", { count: prices.length }), some({ count: prices.length, names: prices.slice(0, 6) })]] : [];
  return [
    element("h3", {}, _("The first products, as Pepper will present them")),
    element("ul", { className: "sample" }, ...summary.sample.map(card)),
    title(summary),
    facts([...lacks(summary), ...changed]),
    ...[...new Set([...summary.doubts, ...summary.price_doubts, ...advice(summary)])].map(warning),
  ];
}

function meaningInWords(meaning, languages) {
  const [, text, tag] = meaning.match(/^(name|description)_(.+)/) ?? [];
  if (!tag) return MEANINGS[meaning];
  const fields = { language: _(languages[tag]) };
  return text === "name" ? _("Name in {language}", fields) : _("Description in {language}", fields);
}

// An unsure column that has no meaning stays undecided, and so keeps its doubt, until staff choose.
function columnChooser({ heading, meaning, is_unsure: isUnsure, values }, { meanings, languages }) {
  const offered = [...Object.keys(MEANINGS), ...meanings.filter((one) => !(one in MEANINGS))];
  const options = [
    ...(isUnsure && !meaning ? [new Option(_("Choose…"), "")] : []),
    element("option", { className: "unused", value: isUnsure || meaning ? "unused" : "" }, _("Not used")),
    ...offered.map((one) => new Option(meaningInWords(one, languages), one)),
  ];
  const select = element("select", { name: heading, ariaLabel: _("Meaning of {heading}", { heading }) }, ...options);
  select.value = meaning ?? "";
  const text = element("span", {}, heading, element("small", {}, values.join(" · ")));
  return element("li", {}, element("label", { className: isUnsure ? "unsure" : "" }, text, select));
}

const selects = () => [...byId("review-columns").querySelectorAll(".columns select")];

function reading() {
  const columns = Object.fromEntries(selects().filter(({ value }) => value).map(({ name, value }) => [name, value]));
  return { columns: JSON.stringify(columns), ...(byId("encoding-choice").hidden ? {} : { encoding: byId("encoding").value }) };
}

let asked = 0;
async function showOutcome(file) {
  const turn = ++asked;
  byId("use-list").disabled = true;
  byId("review-result").ariaBusy = "true";
  const hasName = selects().some(({ value }) => value.startsWith("name"));
  const preview = hasName ? upload("catalogue/preview", "POST", file, reading()) : Promise.reject(new Error(_("Choose the column that holds the products' names.")));
  const [shown, isUsable] = await preview.then(async (answer) => [outcome(await answer.json()), true], (error) => [[warning(error.message)], false]);
  if (turn !== asked) return;
  byId("review-result").replaceChildren(...shown);
  byId("review-result").ariaBusy = "false";
  byId("use-list").disabled = !isUsable;
}

async function showColumns(file, query = {}) {
  const proposal = await (await upload("catalogue/columns", "POST", file, query)).json();
  const { columns, missing, encoding } = proposal;
  const matters = ({ meaning, is_unsure: isUnsure }) => isUnsure || (meaning && meaning !== "unused") || columns.length <= 8;
  byId("used-columns").replaceChildren(...columns.filter(matters).map((column) => columnChooser(column, proposal)));
  byId("other-columns").replaceChildren(...columns.filter((column) => !matters(column)).map((column) => columnChooser(column, proposal)));
  byId("more-columns").hidden = columns.every(matters);
  const notes = missing.map((heading) => _("The last list had a column “{heading}”, and this one has not.", { heading }));
  if (columns.some((column) => column.is_unsure)) notes.push(_("Pepper is not sure of the marked columns. Check what they mean."));
  byId("lost-columns").replaceChildren(...notes.map(warning));
  byId("encoding-choice").hidden = !encoding;
  byId("encoding").replaceChildren(...Object.entries({ [encoding]: encoding, ...ENCODINGS }).map(([name, place]) => new Option(place, name)));
  await showOutcome(file);
}

export async function review(file) {
  await showColumns(file);
  byId("review-columns").onchange = ({ target }) => {
    if (target.id === "encoding") return showColumns(file, { encoding: target.value }).catch((error) => byId("review-result").replaceChildren(warning(error.message)));
    for (const other of selects()) {
      if (other !== target && other.value === target.value && !SEVERAL.test(target.value)) other.value = other.querySelector(".unused").value;
    }
    return showOutcome(file);
  };
  byId("use-list").onclick = action(async () => {
    await upload("catalogue", "PUT", file, reading());
    return _("{file} is in use.", { file: file.name });
  });
  byId("review").showModal();
  byId("review-body").scrollTop = 0;
}
