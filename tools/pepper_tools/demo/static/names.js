// Long names that begin alike would all be cut to the same words, so what they share is left out.
export const LONG = 24;

// Beside its sister of 25 cl, "Huile d'olive vierge extra 75 cl" is "Huile… 75 cl".
export function brief(name, names) {
  const words = name.split(" ");
  const inCommon = (other) => other.split(" ").findIndex((word, index) => word !== words[index]);
  const shared = Math.min(Math.max(...names.map(inCommon)), words.length - 1);
  return name.length > LONG && shared > 1 ? `${words[0]}… ${words.slice(shared).join(" ")}` : name;
}
