// A likeness of Pepper, modelled from its published measures. Its head, arms and eyes follow the simulator.
import * as THREE from "./three/three.js";
import { aim, approach, point, solid, surface } from "./solids.js";

const SHELL = new THREE.MeshPhongMaterial({ color: 0xf7f8f9, emissive: 0x16181a, specular: 0x303030, shininess: 70 });
const GREY = new THREE.MeshPhongMaterial({ color: 0x8d949c });
const BLACK = new THREE.MeshPhongMaterial({ color: 0x0c0f14, specular: 0x505050, shininess: 120 });
const flat = (color) => new THREE.MeshBasicMaterial({ color });

// Each row has a height, half the width, half the depth, how far forward the middle is, and how triangular it is.
const BUMPER = [[0.012, 0.2, 0.19, 0, 1], [0.02, 0.228, 0.213, 0, 1], [0.05, 0.232, 0.217, 0, 1], [0.06, 0.2, 0.19, 0, 1]];
const SKIRT = [
  [0.05, 0.222, 0.208, 0, 1], [0.085, 0.224, 0.21, 0, 1], [0.135, 0.195, 0.185, 0, 0.9], [0.185, 0.135, 0.135, 0, 0.6],
  [0.25, 0.085, 0.092, 0.004, 0.2], [0.33, 0.066, 0.072, 0.008, 0], [0.43, 0.078, 0.075, 0.008, 0], [0.53, 0.103, 0.086, 0.002, 0],
  [0.6, 0.116, 0.092, -0.004, 0], [0.65, 0.1, 0.08, -0.008, 0], [0.672, 0.05, 0.04, -0.01, 0],
];
const WAIST = [[0.64, 0.08, 0.066, -0.008, 0], [0.68, 0.068, 0.058, -0.01, 0], [0.72, 0.07, 0.06, -0.012, 0]];
const CHEST = [
  [0.685, 0.04, 0.035, -0.01, 0], [0.7, 0.076, 0.066, -0.01, 0], [0.76, 0.088, 0.078, -0.012, 0], [0.83, 0.112, 0.096, -0.018, 0],
  [0.895, 0.124, 0.098, -0.025, 0], [0.94, 0.105, 0.078, -0.032, 0], [0.966, 0.05, 0.046, -0.03, 0], [0.97, 0, 0, -0.03, 0],
];
const NECK = [[0.95, 0.036, 0.036, -0.028, 0], [0.99, 0.028, 0.028, -0.028, 0], [1.04, 0.034, 0.034, -0.028, 0]];
// Along the limb, and the radius there.
const UPPER_ARM = [[-0.052, 0], [-0.038, 0.036], [0, 0.052], [0.05, 0.043], [0.11, 0.037], [0.158, 0.032], [0.168, 0]];
const FOREARM = [[0.008, 0], [0.018, 0.03], [0.055, 0.039], [0.11, 0.033], [0.146, 0.024], [0.152, 0]];
// In the head's frame.
export const EYES = [0.09, 0, 0.115];
export const CAMERA = [0.0868, 0, 0.1631];

function lofted(rows, material) {
  const spline = (columns) => new THREE.CatmullRomCurve3(rows.map((row) => point(columns.map((column) => row[column]))), false, "catmullrom");
  const [sizes, shifts] = [spline([1, 2, 0]), spline([3, 4, 0])];
  const at = (along, angle) => {
    const [size, shift] = [sizes.getPoint(along), shifts.getPoint(along)];
    const lobes = 1 - 0.1 * shift.y * Math.cos(3 * angle); // a wheel under each
    return point([shift.x + size.y * lobes * Math.cos(angle), size.x * lobes * Math.sin(angle), size.z]);
  };
  return solid(surface(at, 4 * rows.length, 42), material);
}

function turned(profile, material) {
  const outline = new THREE.SplineCurve(profile.map(([along, radius]) => new THREE.Vector2(radius, along)));
  return solid(new THREE.LatheGeometry(outline.getPoints(20), 18), material);
}

// The head's shell, at a bearing from the nose and an elevation. It narrows to a small chin that juts a little.
function onHead(bearing, elevation, lift = 0) {
  const [ring, up] = [Math.cos(elevation) ** 0.86, Math.sin(elevation)];
  const jaw = Math.min(up, 0) ** 2;
  const [x, y] = [(0.104 + lift) * ring * Math.cos(bearing), (0.112 + lift) * ring * Math.sin(bearing)];
  return point([x * (1 - 0.14 * jaw) + 0.022 * jaw, y * (1 - 0.2 * jaw), 0.116 + (0.104 + lift) * up]);
}

// An oval painted on the shell. A higher `layer` covers a lower one.
function marking(material, layer, [bearing, elevation], [width, height], bend = () => 0) {
  const at = (along, angle) => {
    const [across, up] = [(1 - along) * Math.cos(angle), (1 - along) * Math.sin(angle)];
    return onHead(bearing + width * across, elevation + height * up + bend(across), 0.0007 * layer);
  };
  return new THREE.Mesh(surface(at, 5, 28), material);
}

function head(leds) {
  const group = new THREE.Group().add(solid(surface((along, angle) => onHead(angle, (along - 0.5) * 3.1415), 32, 44), SHELL));
  for (const side of [-1, 1]) {
    const eye = [side * 0.44, -0.03];
    const ear = solid(new THREE.CylinderGeometry(0.05, 0.05, 0.226, 28), SHELL, [-0.008, 0, 0.116]);
    const speaker = solid(new THREE.CylinderGeometry(0.031, 0.031, 0.004, 28), GREY, [-0.008, side * 0.113, 0.116]);
    const glow = solid(new THREE.TorusGeometry(0.036, 0.0035, 6, 28).rotateX(Math.PI / 2), flat(0x58a8f0), [-0.008, side * 0.113, 0.116]);
    group.add(
      marking(BLACK, 1, [side * 0.45, -0.02], [0.3, 0.265], (across) => 0.035 * side * across),
      marking(leds, 2, eye, [0.235, 0.228]),
      marking(BLACK, 3, eye, [0.158, 0.158]),
      marking(flat(0xffffff), 4, [eye[0] + 0.05, 0.03], [0.036, 0.036]),
      ear, speaker, glow,
    );
  }
  const smile = marking(BLACK, 1, [0, -0.57], [0.15, 0.036], (across) => 0.05 * across ** 2);
  return group.add(smile, marking(BLACK, 1, [0, 0.47], [0.05, 0.045]), marking(GREY, 1, [0, -0.3], [0.022, 0.014]));
}

function arm() {
  const forearm = new THREE.Group().add(solid(new THREE.SphereGeometry(0.029, 14, 10), GREY), turned(FOREARM, SHELL));
  const palm = solid(new THREE.SphereGeometry(1, 14, 10).scale(0.03, 0.04, 0.018), SHELL, [0, 0.182, 0]);
  forearm.add(palm, solid(new THREE.SphereGeometry(0.02, 12, 8), GREY, [0, 0.15, 0]));
  for (const [across, reach, splay] of [[-0.02, 0.228, 0.12], [-0.007, 0.236, 0.04], [0.007, 0.238, -0.04], [0.02, 0.232, -0.12], [0.035, 0.197, -0.6]]) {
    forearm.add(solid(new THREE.CapsuleGeometry(0.0062, 0.04, 2, 6).rotateZ(splay), GREY, [across, reach, 0]));
  }
  return { upper: turned(UPPER_ARM, SHELL), forearm, joints: [0, 1, 2].map(() => new THREE.Vector3()) };
}

export class Pepper extends THREE.Group {
  constructor({ colour, on }) {
    super();
    Object.assign(this, { colour, on, leds: flat(0xffffff), arms: [arm(), arm()] });
    this.head = head(this.leds);
    this.screen = new THREE.CanvasTexture(Object.assign(document.createElement("canvas"), { width: 256, height: 168 }));
    this.screen.colorSpace = THREE.SRGBColorSpace;
    const tablet = solid(new THREE.BoxGeometry(0.246, 0.175, 0.014), SHELL, [0.092, 0, 0.868]);
    tablet.add(
      solid(new THREE.PlaneGeometry(0.236, 0.165), BLACK, [0, 0, 0.0075]),
      solid(new THREE.PlaneGeometry(0.216, 0.142), new THREE.MeshBasicMaterial({ map: this.screen }), [0, 0, 0.0082]),
    );
    tablet.rotation.set(Math.PI / 2 - 0.3, 0, Math.PI / 2, "ZXY");
    this.add(lofted(BUMPER, GREY), lofted(SKIRT, SHELL), lofted(WAIST, GREY), lofted(CHEST, SHELL), lofted(NECK, GREY), tablet, this.head);
    this.add(...this.arms.flatMap(({ upper, forearm }) => [upper, forearm]));
  }

  move({ head, arms, eyes }, share) {
    approach(this.head, head, share);
    this.leds.color.lerp(new THREE.Color(eyes), share);
    this.arms.forEach(({ upper, forearm, joints }, side) => {
      const [shoulder, elbow, wrist] = joints.map((joint, index) => joint.lerp(point(arms[side][index]), share));
      aim(upper, shoulder, elbow);
      aim(forearm, elbow, wrist);
    });
  }

  // The chest shows only the card's name. The tablet's real page is beside the room.
  showCard(name) {
    if (name === this.card) return;
    this.card = name;
    const pen = this.screen.image.getContext("2d");
    Object.assign(pen, { fillStyle: name ? "#fff" : this.colour, font: "bold 52px sans-serif", textAlign: "center" });
    pen.fillRect(0, 0, 256, 168);
    pen.fillStyle = name ? "#17222b" : this.on;
    if (name) pen.fillText(name.length > 16 ? `${name.slice(0, 15)}…` : name, 128, 102, 236);
    else for (const x of [96, 160]) pen.fill(new Path2D(`M${x - 22} 84a22 22 0 1 0 0 -0.1`));
    this.screen.needsUpdate = true;
  }
}
