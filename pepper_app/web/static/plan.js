// Brings to life the plan that site/plan.py drew: Pepper's head, the people, their gaze, and the belief.

function shape(parent, tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return parent.appendChild(node);
}

export class Plan {
  constructor(holder, site, onPick) {
    holder.innerHTML = site.plan; // the server has escaped every name
    this.site = site;
    const { x, y, scale } = holder.querySelector("svg").dataset;
    this.at = ([ahead, left]) => [x - scale * left, y - scale * ahead];
    this.personRadius = Math.max(0.08 * scale, 6);
    this.head = holder.querySelector(".head");
    this.field = shape(this.head, "path", { class: "field", d: "M0 0L-.32 -.6A.68 .68 0 0 1 .32 -.6Z", transform: `scale(${scale})` });
    this.head.prepend(this.field);
    this.people = holder.querySelector(".people");
    // An object may have both a label and a line in the key.
    this.labels = site.objects.map((_, index) => [...holder.querySelectorAll(`[data-object="${index}"]`)]);
    if (onPick) this.makePickable(holder, onPick);
  }

  makePickable(holder, onPick) {
    this.labels.forEach((labels, index) => {
      const dot = holder.querySelector(`[data-objects="${index}"]`);
      for (const part of [...labels, dot].filter(Boolean)) {
        part.onclick = () => onPick(index);
        part.classList.add("pickable");
      }
      Object.assign(labels[0], { role: "button", tabIndex: 0, ariaLabel: this.site.objects[index].name });
      labels[0].onkeydown = (event) => event.key === "Enter" && onPick(index);
    });
  }

  show(live) {
    this.head.setAttribute("transform", `rotate(${(-live.head[0] * 180) / Math.PI})`);
    this.field.setAttribute("fill", live.eye_colour);
    this.labels.forEach((labels, index) => {
      const chosen = live.target === this.site.objects[index].name;
      for (const label of labels) {
        label.style.setProperty("--heat", chosen ? 1 : (live.belief?.[index] ?? 0));
        label.classList.toggle("asked", live.asked === index);
        label.classList.toggle("chosen", chosen);
      }
    });
    this.people.replaceChildren();
    for (const { eyes, ray, point } of live.people) {
      const [x1, y1] = this.at(eyes);
      const hits = point && point[0] > 0;
      const [x2, y2] = this.at(hits ? point : eyes.map((value, axis) => value + 1.1 * ray[axis]));
      shape(this.people, "line", { class: "ray", x1, y1, x2, y2 });
      if (hits) shape(this.people, "circle", { class: "hit", cx: x2, cy: y2, r: 4 });
      shape(this.people, "circle", { class: "person", cx: x1, cy: y1, r: this.personRadius });
    }
  }
}
