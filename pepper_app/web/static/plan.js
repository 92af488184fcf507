// The site from above, in centimetres, with the robot at the bottom.

const onPlan = ([x, y]) => [-100 * y, -100 * x];

function shape(parent, tag, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return parent.appendChild(node);
}

function bounds(points, margin) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [x, y] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return { x, y, width: Math.max(...xs) + margin - x, height: Math.max(...ys) + margin - y };
}

export class Plan {
  constructor(svg, site, onPick) {
    this.site = site;
    svg.replaceChildren();
    const places = site.objects.map((thing) => onPlan(thing.position));
    svg.setAttribute("viewBox", Object.values(bounds([[0, 0], onPlan(site.visitor), ...places], 22)).join(" "));
    if (site.table && places.length) shape(svg, "rect", { class: "table", rx: 3, ...bounds(places, 16) });

    this.head = shape(svg, "g");
    this.field = shape(this.head, "path", { class: "field", d: "M0 0L-32 -60A68 68 0 0 1 32 -60Z" });
    shape(this.head, "circle", { class: "robot", r: 11 });
    this.eyes = [-4.5, 4.5].map((cx) => shape(this.head, "circle", { cx, cy: -6, r: 2.6, stroke: "#10151c" }));

    this.things = site.objects.map((thing, index) => {
      // Objects on shelves above one another are drawn side by side.
      const [x, y] = places[index];
      const below = places.slice(0, index).filter((other) => Math.hypot(other[0] - x, other[1] - y) < 5).length;
      const group = shape(svg, "g", { transform: `translate(${x} ${y + 18 * below})` });
      const halo = shape(group, "circle", { class: "halo" });
      shape(group, "circle", { class: "thing", r: 4.5 });
      shape(group, "text", { y: 11 }).textContent = thing.name;
      if (onPick) {
        Object.assign(group, { role: "button", tabIndex: 0, ariaLabel: thing.name, onclick: () => onPick(index) });
        group.onkeydown = (event) => event.key === "Enter" && onPick(index);
      }
      return { group, halo };
    });
    this.people = shape(svg, "g", { class: "live" });
  }

  show(live) {
    this.head.setAttribute("transform", `rotate(${(-live.head[0] * 180) / Math.PI})`);
    for (const part of [this.field, ...this.eyes]) part.setAttribute("fill", live.eye_colour);
    this.things.forEach(({ group, halo }, index) => {
      halo.setAttribute("r", 4.5 + 9 * (live.belief?.[index] ?? 0));
      group.classList.toggle("asked", live.asked === index);
      group.classList.toggle("chosen", live.target === this.site.objects[index].name);
    });
    this.people.replaceChildren();
    for (const { eyes, ray, point } of live.people) {
      const [x1, y1] = onPlan(eyes);
      const hits = point && point[0] > 0;
      const [x2, y2] = onPlan(hits ? point : eyes.map((value, axis) => value + 1.1 * ray[axis]));
      shape(this.people, "line", { class: "ray", x1, y1, x2, y2 });
      if (hits) shape(this.people, "circle", { class: "hit", cx: x2, cy: y2, r: 1.8 });
      shape(this.people, "circle", { class: "person", cx: x1, cy: y1, r: 8 });
    }
  }
}
