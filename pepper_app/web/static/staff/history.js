// Every change to the site, with Undo.
import { byId, element } from "../live.js";
import { _, moment } from "../texts.js";
import { ask, on } from "./api.js";
import { once, typingIsSaved } from "./controls.js";

const restore = (version, message) =>
  once(async () => {
    await ask("restore", "POST", { version });
    return message;
  });

function row({ number, at, what, works }, index) {
  const goBack = element("button", { onclick: restore(number, _("That version is in use again.")), ariaLabel: _("Go back to: {what}", { what }) }, _("Go back to this"));
  const state = index === 0 ? element("em", {}, works ? _("In use") : _("Not in use")) : works ? goBack : "";
  return element("li", {}, element("span", {}, what, element("small", {}, moment(new Date(at.replace(" ", "T"))))), state);
}

// The page may not yet show the change that the press itself has saved, so the robot is asked which is the last.
const undo = once(async () => {
  const [last] = await (await ask("history")).json();
  await ask("restore", "POST", { version: last.before });
  return _("Undid: {undoes}.", { undoes: last.undoes });
});
byId("undo").onclick = async (event) => (await typingIsSaved()) && undo(event);

on("site", ({ history }) => {
  const [last] = history;
  const canUndo = history.some((version) => version.number === last.before);
  Object.assign(byId("undo"), { disabled: !canUndo, title: canUndo ? _("Undo: {undoes}", { undoes: last.undoes }) : _("Nothing to undo") });
  byId("versions").replaceChildren(...(last ? history.map(row) : [element("li", { className: "note" }, _("Nothing has been changed yet."))]));
});
