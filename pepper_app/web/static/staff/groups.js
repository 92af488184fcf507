// The products that Pepper cannot tell apart, and the groups that staff name.
import { byId, element } from "../live.js";
import { _ } from "../texts.js";
import { ask, on, refresh } from "./api.js";
import { once } from "./controls.js";

let ownGroups = {}; // those in the site file. The rest come from the product list
let groupOf = {};
let editing = null;

function edit(name, members) {
  const choice = (product) => element("label", {}, element("input", { type: "checkbox", value: product, checked: members.includes(product) }), element("span", {}, product, element("small", {}, groupOf[product])));
  const others = Object.keys(groupOf).filter((product) => !members.includes(product));
  editing = name;
  byId("group-name").value = name ?? "";
  byId("group-members").replaceChildren(...[...members, ...others].map(choice));
  byId("group-mistake").hidden = true;
  byId("naming").showModal();
}

const row = (title, members, className, ...buttons) => element("li", { className }, element("span", {}, title, element("small", {}, members.join(" · "))), ...buttons);

function unnamedRow(members) {
  return row(_("Pepper cannot tell these apart"), members, "unnamed", element("button", { onclick: () => edit(null, members) }, _("Name them")));
}

function namedRow(name) {
  const members = Object.keys(groupOf).filter((product) => groupOf[product] === name);
  if (!Object.hasOwn(ownGroups, name)) return row(name, members, "", element("small", {}, _("From your list")));
  const remove = once(async () => {
    await ask("group", "DELETE", { name });
    return _("Removed the group {name}. Undo brings it back.", { name });
  });
  const change = element("button", { onclick: () => edit(name, members), ariaLabel: _("Change the group {name}", { name }) }, _("Change"));
  return row(name, members, "", change, element("button", { onclick: remove, ariaLabel: _("Remove the group {name}", { name }) }, _("Remove")));
}

on("site", ({ site }) => (ownGroups = site.groups ?? {}));

on("score", ({ alike, groups }) => {
  groupOf = groups;
  const names = new Set(Object.values(groups).filter(Boolean));
  const unnamed = alike.filter((members) => !members.every((product) => groups[product]));
  byId("groups").replaceChildren(...unnamed.map(unnamedRow), ...[...names].map(namedRow));
  byId("new-group").disabled = Object.keys(groups).length < 2;
});

byId("new-group").onclick = () => edit(null, []);
byId("cancel-group").onclick = () => byId("naming").close();
byId("group-form").onsubmit = async (event) => {
  event.preventDefault();
  const name = byId("group-name").value.trim();
  const products = [...byId("group-members").querySelectorAll(":checked")].map((box) => box.value);
  try {
    if (!name || !products.length) throw new Error(_("Give the group a name, and tick its products."));
    await ask("group", "PUT", { name, products, was: editing });
    byId("naming").close();
    await refresh();
  } catch (error) {
    Object.assign(byId("group-mistake"), { textContent: error.message, hidden: false }).scrollIntoView({ block: "nearest" });
  }
};
