// The page's texts, numbers and dates in its own language. The server puts the catalogue into the page.

export const language = document.documentElement.lang;
const texts = JSON.parse(document.getElementById("texts")?.textContent ?? "{}");
const plurals = new Intl.PluralRules(language);

export const number = (value, decimals) => value.toLocaleString(language, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
export const percent = (share) => share.toLocaleString(language, { style: "percent" });
export const moment = (date) => date.toLocaleString(language === "en" ? "en-GB" : language, { dateStyle: "medium", timeStyle: "short" });

// With no `fields`, the placeholders stay.
export const _ = (english, fields = {}) => fill(Object.hasOwn(texts, english) ? texts[english] : english, fields);
export const plural = (count, one, many) => fill(plurals.select(count) === "one" ? one : many, { count });

function fill(text, fields) {
  return text.replace(/\{(\w+)\}/g, (whole, name) => (typeof fields[name] === "number" ? number(fields[name]) : (fields[name] ?? whole)));
}
