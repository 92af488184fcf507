const find = (selector) => document.querySelector(selector);
const [svg, time, name, kind, refused] = ["svg", "#time", "#name", "#kind", "#refused"].map(find);
const KINDS = ["regions", "people"];
const LEAST_SIDE = 4;
let drawn;

const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
const warn = (text) => Object.assign(refused, { hidden: !text, textContent: text });
const since = (region) => region.from ?? 0;
const isNamed = (region, text) => region.name.toLowerCase() === text.toLowerCase();

async function ask(method, body) {
  const request = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch("api/regions", request).catch(() => null);
  const answer = response ? await response.json() : { error: "Not saved. Start pepper-app regions again." };
  warn(answer.error);
  if (answer.error) return false;
  drawn = answer.drawn;
  find("#source").textContent = answer.source;
  find("[role=status]").textContent = method === "PUT" ? `Saved in ${answer.file}.` : "";
  svg.setAttribute("viewBox", `0 0 ${drawn.size.join(" ")}`);
  [time.max, find("#seeking").hidden] = [answer.seconds, !answer.seconds];
  list();
  paint();
  return true;
}

function shape(region, group) {
  const [x, y, width, height] = region.box ?? [];
  const corners = region.polygon ?? [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
  const [whole, outline, label] = ["g", "polygon", "text"].map((tag) => document.createElementNS(svg.namespaceURI, tag));
  const size = (15 * drawn.size[0]) / Math.min(svg.clientWidth, (svg.clientHeight * drawn.size[0]) / drawn.size[1]);
  outline.setAttribute("points", corners.join(" "));
  label.setAttribute("x", corners[0][0] + size / 4);
  label.setAttribute("y", corners[0][1] + size);
  label.setAttribute("font-size", size);
  label.textContent = region.name;
  whole.classList.add(group);
  whole.append(outline, label);
  return whole;
}

function paint() {
  const t = time.valueAsNumber;
  const isThere = (region) => since(region) <= t && t < (region.until ?? Infinity);
  find("#shapes").replaceChildren(...KINDS.flatMap((group) => drawn[group].filter(isThere).map((one) => shape(one, group))));
  find("output").textContent = `${t.toFixed(1)} s`;
}

function row(region, group) {
  const text = since(region) ? `${region.name}, from ${since(region).toFixed(1)} s` : region.name;
  const remove = make("button", { textContent: "Remove", ariaLabel: `Remove ${text}` });
  remove.onclick = () => ask("PUT", { ...drawn, [group]: drawn[group].filter((other) => other !== region) });
  const item = make("li", { className: `row ${group}` });
  item.append(make("span", { textContent: text }), remove);
  return item;
}

function list() {
  find("ul").replaceChildren(...KINDS.flatMap((group) => drawn[group].map((region) => row(region, group))));
  const names = new Set(KINDS.flatMap((group) => drawn[group].map((region) => region.name)));
  find("#names").replaceChildren(...[...names].map((value) => make("option", { value })));
}

// A new name holds from the start. A known one has moved at this time, or is being corrected.
async function add(box) {
  const text = name.value.trim();
  const from = drawn[kind.value].some((region) => isNamed(region, text)) ? time.valueAsNumber : 0;
  const replaced = drawn[kind.value].find((region) => isNamed(region, text) && since(region) === from);
  const { polygon, ...kept } = replaced ?? { name: text, ...(from && { from }) };
  const others = drawn[kind.value].filter((region) => region !== replaced);
  // The name is cleared, so that the next box does not replace this one by a slip.
  if (await ask("PUT", { ...drawn, [kind.value]: [...others, { ...kept, box }] })) name.value = "";
  name.focus();
}

function pixel({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [x, y].map((value, axis) => Math.round(Math.min(Math.max(value, 0), drawn.size[axis])));
}

svg.onpointerdown = (down) => {
  if (!name.value.trim()) return warn("Type a name first.");
  const [x0, y0] = pixel(down);
  const boxTo = ([x, y]) => [Math.min(x0, x), Math.min(y0, y), Math.abs(x - x0), Math.abs(y - y0)];
  svg.setPointerCapture(down.pointerId);
  svg.onpointermove = (move) => find("#dragged").replaceChildren(shape({ name: name.value, box: boxTo(pixel(move)) }, kind.value));
  svg.onpointerup = (up) => {
    svg.onpointermove = svg.onpointerup = null;
    find("#dragged").replaceChildren();
    const box = boxTo(pixel(up));
    if (Math.min(box[2], box[3]) >= LEAST_SIDE) add(box);
  };
};

name.oninput = () => {
  kind.value = KINDS.find((group) => drawn[group].some((region) => isNamed(region, name.value.trim()))) ?? kind.value;
};
time.oninput = onresize = paint;
time.onchange = () => find("image").setAttribute("href", `api/frame?t=${time.value}`);
time.onchange();
await ask("GET");
