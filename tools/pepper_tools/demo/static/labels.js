// The objects' names and Pepper's speech, which lie over the 3D view as ordinary elements.
import { byId, element } from "/static/live.js";
import { brief } from "./names.js";

const GAP = 3;
const MOST_NAMED = 10;
const AROUND = [[0, 1], [0, -1], [1, 0], [-1, 0], [0.6, 1], [-0.6, 1], [0.6, -1], [-0.6, -1]];
const clamp = (value, low, high) => Math.max(Math.min(value, high), low);
const shared = (a, b, axis, size) => Math.max(Math.min((a[size] + b[size]) / 2 - Math.abs(a[axis] - b[axis]), a[size], b[size]), 0);
const overlap = (a, b) => shared(a, b, "x", "width") * shared(a, b, "y", "height"); // of boxes, by their centres

export class Labels {
  constructor(names, onPick) {
    this.buttons = names.map((name, index) => element("button", { title: name, ariaLabel: name, onclick: () => onPick(index) }, brief(name, names)));
    byId("labels").replaceChildren(...this.buttons);
  }

  mark(asked, chosen) {
    this.buttons.forEach((button, index) => {
      button.classList.toggle("asked", index === asked);
      button.classList.toggle("chosen", index === chosen);
    });
  }

  // Each name goes where it hides the least, around its thing. In a crowd it shrinks to a dot, until it matters.
  place(things) {
    const taken = [];
    const limit = byId("labels").clientWidth;
    const sizes = this.buttons.map((button) => ({ width: button.offsetWidth, height: button.offsetHeight }));
    things.forEach((thing, index) => {
      const [button, { width, height }] = [this.buttons[index], sizes[index]];
      const matters = button.matches(".asked, .chosen");
      const around = (matters || things.length <= MOST_NAMED ? AROUND : []).map(([right, down]) => ({
        x: clamp(thing.x + right * ((thing.width + width) / 2 + GAP), width / 2, limit - width / 2),
        y: thing.y + down * ((thing.height + height) / 2 + GAP),
        width,
        height,
      }));
      const hides = (spot) => things.reduce((sum, other) => sum + overlap(spot, other), 0);
      const [free] = around.filter((spot) => !taken.some((other) => overlap(spot, other))).sort((a, b) => hides(a) - hides(b));
      if (free) taken.push({ ...free, width: width + 2 * GAP, height: height + GAP });
      const { x, y } = free ?? thing;
      button.classList.toggle("crowded", !free && !matters);
      button.style.translate = `${Math.round(x - width / 2)}px ${Math.round(y - height / 2)}px`;
    });
  }
}

export function placeSpeech({ x, y }) {
  const bubble = byId("speech");
  const left = clamp(x - 0.7 * bubble.offsetWidth, 8, bubble.parentElement.clientWidth - bubble.offsetWidth - 8);
  bubble.style.left = `${left}px`;
  bubble.style.top = `${Math.max(y - bubble.offsetHeight - 12, byId("top").offsetHeight + 12)}px`;
  bubble.style.setProperty("--tail", `${clamp(x - left, 20, bubble.offsetWidth - 20)}px`);
}
