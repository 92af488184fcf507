// Calls to the robot, and the pages' shared news.
import { _, language } from "../texts.js";

const PATIENCE_MS = 90_000;
export const NO_ANSWER = _("Pepper does not answer. Check that it is on and on this network.");

// "site" carries { site, overview, history } after any change, "health" a status or null, "locked" a refused secret,
// "live" the latest frame, and "tab" the open tab's name.
const news = new EventTarget();
export const publish = (topic, detail) => news.dispatchEvent(new CustomEvent(topic, { detail }));
export const on = (topic, listener) => news.addEventListener(topic, (event) => listener(event.detail));

export async function send(path, method = "GET", body = undefined, patience = PATIENCE_MS) {
  const secret = localStorage.secret ?? "";
  // A header cannot carry most letters, and no secret that the robot makes has them.
  const headers = { Authorization: `Bearer ${secret.replace(/[^ -~]/g, "?")}`, "Pepper-Language": language };
  const isFiles = body instanceof FormData; // the browser gives that its own type
  if (!isFiles) headers["Content-Type"] = "application/json";
  const request = { method, headers, body: isFiles || body instanceof Blob ? body : JSON.stringify(body), signal: AbortSignal.timeout(patience) };
  const response = await fetch(`api/${path}`, request).catch(() => Promise.reject(new Error(NO_ANSWER)));
  if (response.status === 401 && secret === (localStorage.secret ?? "")) publish("locked");
  return response;
}

// As `send`, but a refusal is thrown, with its reason.
export async function ask(...request) {
  const response = await send(...request);
  if (!response.ok) throw new Error((await response.json().catch(() => ({ error: response.statusText }))).error);
  return response;
}

export function upload(path, method, file, query = {}) {
  if (file.size >= 10_000_000) throw new Error(_("{file} is over 10 MB. Check that it is the right file.", { file: file.name }));
  return ask(`${path}?${new URLSearchParams({ name: file.name, ...query })}`, method, file);
}

// For what is asked again and again. A robot that hangs must soon count as down.
export const poll = (path) => send(path, "GET", undefined, 4000);

let revision; // of the site that is shown, or is being loaded
let loading;

async function loadSite(wanted) {
  try {
    const [site, overview, history] = await Promise.all(["site", "overview", "history"].map(async (path) => (await ask(path)).json()));
    if (wanted === revision) publish("site", { site, overview, history });
  } catch {
    revision = undefined; // the next refresh tries again
  }
}

// Publishes the robot's health, and then the site if anyone has changed it. That may still be `loading`.
export async function refresh() {
  const health = await poll("health").then((response) => (response.ok ? response.json() : null)).catch(() => null);
  publish("health", health);
  if (health && health.revision !== revision) loading = loadSite((revision = health.revision));
  return { loading };
}
