// The camera's picture as a surface to work on: it zooms, and has a mark on each placed product that can be dragged.
import { byId, element } from "../live.js";

const MOST_ZOOM = 5;
const LEAST_DRAG = 5; // pixels on the screen
const [frame, zoomed] = [byId("frame"), byId("zoomed")];
const within = (value, most) => Math.max(0, Math.min(value, most));
let zoom = 1;

// The camera's pixel under a point on the screen.
export function pixelAt({ clientX, clientY }) {
  const { left, top, width, height } = zoomed.getBoundingClientRect();
  return { x: within((640 * (clientX - left)) / width, 640), y: within((480 * (clientY - top)) / height, 480) };
}

// The place at `x` and `y` within the frame stays where it is.
export function zoomBy(factor, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
  const before = zoom;
  const [left, top] = [frame.scrollLeft + x, frame.scrollTop + y];
  zoom = Math.max(1, Math.min(MOST_ZOOM, zoom * factor));
  zoomed.style.width = `${100 * zoom}%`;
  frame.scrollTo((left * zoom) / before - x, (top * zoom) / before - y);
}

let spread = null; // between two fingers
function pinch(event) {
  if (event.touches.length !== 2) return void (spread = null);
  event.preventDefault();
  const [one, other] = event.touches;
  const { left, top } = frame.getBoundingClientRect();
  const now = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  if (spread) zoomBy(now / spread, (one.clientX + other.clientX) / 2 - left, (one.clientY + other.clientY) / 2 - top);
  spread = now;
}
for (const type of ["touchstart", "touchmove", "touchend"]) frame.addEventListener(type, pinch, { passive: false });
for (const button of document.querySelectorAll("[data-zoom]")) button.onclick = () => zoomBy(Number(button.dataset.zoom));

export class Marks {
  // `onDrop(event, mark, pixel)` gets no pixel for a mere tap. While it works, the mark stays where it was dropped.
  constructor(onDrop) {
    this.onDrop = onDrop;
    this.pins = new Map();
  }

  show(marks) {
    for (const [name, pin] of this.pins) {
      if (!pin.isHeld && !marks.some((mark) => mark.name === name)) this.pins.delete(name) && pin.remove();
    }
    for (const mark of marks) {
      const pin = this.pins.get(mark.name) ?? this.add(mark.name);
      pin.mark = mark;
      pin.firstChild.textContent = mark.number;
      pin.classList.toggle("on-the-right", mark.x > 320);
      if (!pin.isHeld) moveTo(pin, mark);
    }
  }

  add(name) {
    const pin = element("div", { className: "pin", role: "img", ariaLabel: name }, element("b"), element("span", {}, name));
    pin.onpointerdown = (start) => this.drag(pin, start);
    this.pins.set(name, byId("marks").appendChild(pin));
    return pin;
  }

  drag(pin, start) {
    // The finger holds the pin's head, so that it does not hide the tip.
    const [grip, from] = [pixelAt(start), pin.mark];
    const tip = (event) => ({ x: within(from.x + pixelAt(event).x - grip.x, 640), y: within(from.y + pixelAt(event).y - grip.y, 480) });
    pin.setPointerCapture(start.pointerId);
    pin.isHeld = true;
    pin.onpointermove = (event) => moveTo(pin, tip(event));
    pin.onpointerup = pin.onpointercancel = async (event) => {
      pin.onpointermove = pin.onpointerup = pin.onpointercancel = null;
      const hasMoved = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) >= LEAST_DRAG;
      if (event.type === "pointerup") await this.onDrop(event, from, hasMoved ? tip(event) : null);
      pin.isHeld = false;
    };
  }
}

function moveTo(pin, { x, y }) {
  Object.assign(pin.style, { left: `${x / 6.4}%`, top: `${y / 4.8}%` });
}
