// Every change to the site, with Undo.
import { byId, element } from "../live.js";
import { ask, on } from "./api.js";
import { once, typingIsSaved } from "./controls.js";

const restore = (version, message) =>
  once(async () => {
    await ask("restore", "POST", { version });
    return message;
  });

function row({ number, at, what, works }, index) {
  const goBack = element("button", { onclick: restore(number, "That version is in use again."), ariaLabel: `Go back to: ${what}` }, "Go back to this");
  const state = index === 0 ? element("em", {}, works ? "In use" : "Not in use") : works ? goBack : "";
  return element("li", {}, element("span", {}, what, element("small", {}, at)), state);
}

// The page may not yet show the change that the press itself has saved, so the robot is asked which is the last.
const undo = once(async () => {
  const [last] = await (await ask("history")).json();
  await ask("restore", "POST", { version: last.before });
  return `Undid: ${last.undoes}.`;
});
byId("undo").onclick = async (event) => (await typingIsSaved()) && undo(event);

on("site", ({ history }) => {
  const [last] = history;
  const canUndo = history.some((version) => version.number === last.before);
  Object.assign(byId("undo"), { disabled: !canUndo, title: canUndo ? `Undo: ${last.undoes}` : "Nothing to undo" });
  byId("versions").replaceChildren(...(last ? history.map(row) : [element("li", { className: "note" }, "Nothing has been changed yet.")]));
});
