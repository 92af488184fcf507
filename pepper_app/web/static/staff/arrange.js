// "Arrange for me": staff describe their table or shelves, see where each product should stand, and take that plan up.
import { byId, element } from "../live.js";
import { _ } from "../texts.js";
import { ask, on, refresh } from "./api.js";

const TYPING_MS = 300;
const [dialog, result, products] = ["arranging", "arrangement", "to-arrange"].map(byId);
let site, waiting;
let asked = null; // the request whose answer is shown, or awaited
let filledWith = ""; // so that what staff typed outlasts Cancel, while they set the products out

function request() {
  const size = (id) => byId(id).valueAsNumber || 0; // the server says what is wrong with it
  const side = byId("stand-on").value;
  const heights = byId("shelf-heights").value.normalize("NFKC").split(/[\s,;、]+|cm/).filter(Boolean).map(Number);
  const furniture = side === "table" ? { depth: size("table-depth"), height: size("table-height") } : { side, heights };
  const names = products.value.split("\n").map((line) => line.trim()).filter(Boolean);
  return { products: names, width: size("furniture-width"), product_width: size("product-width"), ...furniture };
}

function setReady(isReady) {
  byId("open-sheet").disabled = byId("use-arrangement").disabled = !isReady;
  result.classList.toggle("outdated", !isReady);
}

function tell(sentence, className) {
  result.replaceChildren(element("p", { className }, sentence));
  result.classList.remove("outdated");
}

async function preview() {
  const mine = (asked = request());
  if (!mine.products.length) return tell(_("Type the products' names, and their places appear here."), "note");
  try {
    const { drawing, leaving } = await (await ask("arrangement/preview", "POST", mine)).json();
    if (mine !== asked) return;
    result.innerHTML = drawing; // the server has escaped every name
    if (leaving.length) result.querySelector("svg").after(element("p", { className: "warning" }, _("These will leave the display: {names}.", { names: leaving.join(", ") })));
    setReady(true);
  } catch (error) {
    if (mine === asked) tell(error.message, "warning");
  }
}

function changed(delay) {
  asked = null;
  setReady(false);
  for (const label of dialog.querySelectorAll(".of-a-table, .of-shelves")) label.hidden = label.matches(".of-a-table") !== (byId("stand-on").value === "table");
  clearTimeout(waiting);
  waiting = setTimeout(preview, delay);
}

// The bubble of other controls would be behind the dialog.
const inDialog = (work) => () =>
  work().catch((error) => {
    result.querySelector("[role=alert]")?.remove();
    result.prepend(element("p", { className: "warning", role: "alert" }, error.message));
    result.firstChild.scrollIntoView({ block: "nearest" });
  });

on("site", (news) => (site = news.site));

byId("arrange").onclick = () => {
  if (products.value === filledWith) products.value = filledWith = site.objects.map((thing) => thing.name).join("\n");
  byId("from-list").hidden = !site.products.length;
  dialog.showModal();
  changed(0);
};
byId("furniture").oninput = ({ target }) => target.id !== "add-to-arrange" && changed(TYPING_MS);
byId("add-to-arrange").onchange = ({ target }) => {
  products.value = `${products.value.trim()}\n${target.value}`.trim();
  target.value = "";
  changed(0);
};

byId("open-sheet").onclick = inDialog(async () => {
  const tab = open(); // a browser opens a window only straight after a click
  try {
    tab.location = URL.createObjectURL(await (await ask("arrangement/sheet", "POST", asked)).blob());
  } catch (error) {
    tab?.close();
    throw error;
  }
});

byId("use-arrangement").onclick = inDialog(async () => {
  await ask("arrangement", "PUT", asked);
  await ask("put-back", "POST"); // Pepper may have been rolled to where the sheet says
  filledWith = products.value;
  dialog.close();
  await refresh();
});
