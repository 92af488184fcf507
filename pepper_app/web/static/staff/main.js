// The staff page: signing in, the tabs, and keeping in touch with the robot. Each other file fills one part of it.
import { byId, LiveView } from "../live.js";
import { _, language } from "../texts.js";
import { NO_ANSWER, on, poll, publish, refresh } from "./api.js";
import "./display.js";
import "./health.js";
import "./history.js";
import "./lab.js";
import "./papers.js";
import "./products.js";
import "./store.js";

const HEALTH_PERIOD_MS = 500;
const view = new LiveView(poll);
let isNewSecret = false; // one that has been given, but not yet accepted

function showLogin(reason) {
  byId("login").hidden = false;
  byId("page").hidden = true;
  byId("review").close();
  Object.assign(byId("refused"), { textContent: reason ?? "", hidden: !reason });
}

function useSecret(secret) {
  localStorage.secret = secret.split("#").pop().trim(); // a whole link may have been pasted
  isNewSecret = true;
  history.replaceState(null, "", location.pathname);
}

on("locked", () => {
  if (!localStorage.secret) return;
  localStorage.removeItem("secret");
  showLogin(isNewSecret ? _("That is not this robot's secret.") : _("This robot's secret has changed. Enter the new one."));
});

on("health", (health) => {
  if (!localStorage.secret) return;
  if (health) {
    isNewSecret = false;
    byId("login").hidden = true;
    byId("page").hidden = false;
  } else if (byId("page").hidden) {
    showLogin(`${NO_ANSWER} ${_("This page keeps trying.")}`);
  }
});

async function keepInTouch() {
  if (localStorage.secret) await refresh();
  else if (byId("login").hidden) showLogin();
  setTimeout(keepInTouch, HEALTH_PERIOD_MS);
}

function openTab(tab) {
  document.body.dataset.tab = sessionStorage.tab = tab;
  for (const button of document.querySelectorAll("[data-open]")) button.ariaCurrent = String(button.dataset.open === tab);
  for (const part of document.querySelectorAll("[data-tabs]")) part.classList.toggle("elsewhere", !part.dataset.tabs.split(" ").includes(tab));
  publish("tab", tab);
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  byId("refused").hidden = true;
  useSecret(byId("secret").value);
  byId("secret").value = "";
};
for (const choice of document.querySelectorAll(".page-language")) {
  choice.onchange = () => {
    document.cookie = `staff_language=${choice.value}; max-age=${400 * 24 * 3600}; samesite=lax`;
    choice.value = language; // the Lab tab may ask to stay, for the sake of its events
    location.reload();
  };
}
onhashchange = () => location.hash && useSecret(location.hash.slice(1));
onhashchange();
for (const button of document.querySelectorAll("[data-open]")) button.onclick = () => openTab(button.dataset.open);
on("site", ({ site }) => view.showSite(site));
openTab(sessionStorage.tab ?? "today");
keepInTouch();
// Pictures cost the robot time, so they are fetched only while someone can see them.
view.run(200, (live) => publish("live", live), _("No live picture."), () => view.plan && !document.hidden && byId("view").offsetParent);
