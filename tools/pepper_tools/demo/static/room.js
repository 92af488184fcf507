// The 3D view: Pepper, the display, the visitors and their lines of sight.
import { byId } from "/static/live.js";
import { OrbitControls } from "./three/OrbitControls.js";
import * as THREE from "./three/three.js";
import { placeSpeech } from "./labels.js";
import { CAMERA, EYES, Pepper } from "./pepper.js";
import { Person } from "./person.js";
import { estimatedGaze, peppersGaze, trueGaze } from "./rays.js";
import { point, unpacked } from "./solids.js";

const SMOOTHING_MS = 55;
const BEARINGS = [-0.95, -0.7, -0.45]; // from which to watch, the best first
const CLEAR_BY = 0.28;

const towards = (bearing) => point([Math.cos(bearing), Math.sin(bearing), 0.46]).normalize();

// The direction from which the visitor and the tall shelves hide the least of Pepper.
function clearestSide({ objects, visitor }) {
  const tall = [visitor, ...objects.map(({ position }) => position).filter(([, , z]) => z > 1)];
  const clearance = (bearing) => {
    const [c, s] = [Math.cos(bearing), Math.sin(bearing)];
    return Math.min(CLEAR_BY, ...tall.filter(([x, y]) => x * c + y * s > 0).map(([x, y]) => Math.abs(y * c - x * s)));
  };
  return towards(BEARINGS.reduce((best, bearing) => (clearance(bearing) > clearance(best) ? bearing : best)));
}

function hasGraphicsCard(gl) {
  const name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  return !/swiftshader|llvmpipe|software|basic render/i.test(name);
}

export class Room {
  constructor(site, display, labels, onPick) {
    Object.assign(this, { site, labels, people: new Map(), drawnAt: 0, isStale: true, simulated: true });
    this.renderer = new THREE.WebGLRenderer({ canvas: byId("scene"), antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.isSmooth = hasGraphicsCard(this.renderer.getContext()); // without one, drawing between frames would starve the simulator
    this.camera = new THREE.PerspectiveCamera(26, 1, 0.3, 60);
    this.camera.up.set(0, 0, 1);
    this.orbit = Object.assign(new OrbitControls(this.camera, byId("scene")), { minDistance: 1, maxDistance: 25, maxPolarAngle: 1.6 });
    this.orbit.addEventListener("change", () => (this.isStale = true));

    this.pepper = new Pepper(document.body.dataset);
    this.things = display.things.map(unpacked);
    [this.peppersGaze, this.estimate] = [peppersGaze(), estimatedGaze()];
    const supports = display.supports.map(unpacked);
    this.visitorsPlace = [[0, 0, 0.7], [0.25, 0, 1.85], [0, 0.5, 1.7]].map((offset) => point([...site.visitor, 0]).add(point(offset)));
    this.landmarks = [point([0, 0, 0.15]), point([-0.3, 0, 1.4]), point([0, 0, 1.55]), ...this.things.flatMap(({ geometry }) => [geometry.boundingBox.min, geometry.boundingBox.max])];
    const bounds = new THREE.Box3().setFromPoints([...this.landmarks, ...this.visitorsPlace]).getBoundingSphere(new THREE.Sphere());
    this.scene = new THREE.Scene().add(...setting(bounds), this.pepper, this.peppersGaze, this.estimate, ...this.things, ...supports);

    this.listenForClicks(onPick);
    new ResizeObserver(() => this.frame()).observe(byId("room"));
    this.renderer.setAnimationLoop((now) => this.draw(now));
  }

  listenForClicks(onPick) {
    let pressed;
    byId("scene").addEventListener("pointerdown", (event) => (pressed = event));
    byId("scene").onclick = ({ offsetX, offsetY, x, y }) => {
      const missedBy = this.outlines().map((thing) => Math.hypot(thing.x - offsetX, thing.y - offsetY));
      const least = Math.min(...missedBy);
      if (least < 30 && Math.hypot(x - pressed.x, y - pressed.y) < 5) onPick(missedBy.indexOf(least));
    };
  }

  // Backs the camera off until everything is in view. A real person sees the room from where they stand in it.
  frame() {
    const { clientWidth: width, clientHeight: height } = byId("room");
    if (!width) return;
    this.renderer.setPixelRatio(this.isSmooth ? Math.min(devicePixelRatio, 2) : 1);
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    const from = this.simulated ? clearestSide(this.site) : towards(Math.atan2(this.site.visitor[1], this.site.visitor[0]));
    const landmarks = [...this.landmarks, ...(this.simulated ? this.visitorsPlace : [])];
    new THREE.Box3().setFromPoints(landmarks).getCenter(this.orbit.target);
    const isOutside = (landmark) => landmark.clone().project(this.camera).toArray().slice(0, 2).some((share) => Math.abs(share) > 0.9);
    for (let distance = 1.5; distance < 25; distance *= 1.02) {
      this.camera.position.copy(from).multiplyScalar(distance).add(this.orbit.target);
      this.orbit.update();
      this.camera.updateMatrixWorld();
      if (!landmarks.some(isOutside)) break;
    }
    this.isStale = true;
  }

  show(live) {
    if (live.simulated !== this.simulated) {
      this.simulated = live.simulated;
      this.frame();
    }
    for (const number of Object.keys(live.visitors)) if (!this.people.has(number)) this.admit(number);
    for (const [number, person] of this.people) {
      if (number in live.visitors) continue;
      this.people.delete(number);
      person?.dispose();
    }
    this.pepper.showCard(live.card);
    Object.assign(this, { live, isStale: true });
  }

  async admit(number) {
    this.people.set(number, null);
    const response = await fetch(`api/visitors/${number}`);
    const shapes = response.ok && (await response.json());
    if (!shapes || !this.people.has(number)) return;
    const person = Object.assign(new Person(shapes), { gaze: trueGaze() });
    this.people.set(number, person.add(person.gaze));
    this.scene.add(person);
    this.isStale = true;
  }

  draw(now) {
    if (!this.live || byId("room").hidden || !(this.isStale || this.isSmooth)) return;
    const share = this.isSmooth ? 1 - Math.exp((this.drawnAt - now) / SMOOTHING_MS) : 1;
    Object.assign(this, { drawnAt: now, isStale: false });
    this.pepper.move(this.live.robot, share);
    for (const [number, person] of this.people) {
      if (!person) continue;
      person.move(this.live.visitors[number], share);
      person.gaze.span(person.head.position, person.target);
      person.gaze.visible = !this.live.visitors[number].walking || person.target.distanceTo(person.head.position) < 2.5;
    }
    this.aimPeppersRays();
    this.renderer.render(this.scene, this.camera);
    this.labels.place(this.outlines());
    placeSpeech(this.onScreen(point([0, 0, 1.24])));
  }

  aimPeppersRays() {
    const { head } = this.pepper;
    head.updateMatrixWorld();
    const eyes = head.localToWorld(point(EYES));
    const target = this.site.objects.find(({ name }) => name === this.live.target)?.position;
    const [seen] = this.live.people;
    const reach = eyes.distanceTo(point(target ?? seen?.eyes ?? [...this.site.visitor, 1.5]));
    this.peppersGaze.span(eyes, head.localToWorld(point(CAMERA).add(point([reach, 0, 0]))));
    this.peppersGaze.visible = !this.live.paused;

    this.estimate.visible = Boolean(seen);
    if (!seen) return;
    // A ray has no length of its own, so it ends beside whatever it passes nearest to.
    const ray = new THREE.Ray(point(seen.eyes), point(seen.ray));
    const places = [eyes, ...this.site.objects.map(({ position }) => point(position))];
    const nearest = places.reduce((best, place) => (ray.distanceToPoint(place) < ray.distanceToPoint(best) ? place : best));
    this.estimate.span(ray.origin, ray.at(ray.origin.distanceTo(nearest), new THREE.Vector3()));
  }

  outlines() {
    return this.things.map(({ geometry: { boundingBox: box } }) => {
      const centre = box.getCenter(new THREE.Vector3());
      const [top, bottom] = [box.max.z, box.min.z].map((z) => this.onScreen(centre.clone().setZ(z)));
      const width = (0.8 * (bottom.y - top.y) * (box.max.y - box.min.y)) / (box.max.z - box.min.z);
      return { x: bottom.x, y: (top.y + bottom.y) / 2, width: Math.min(width, 60), height: bottom.y - top.y };
    });
  }

  onScreen(place) {
    const { x, y } = place.clone().project(this.camera);
    const size = this.renderer.getSize(new THREE.Vector2());
    return { x: ((1 + x) * size.x) / 2, y: ((1 - y) * size.y) / 2 };
  }
}

// The lights, and a round floor that takes the shadows.
function setting({ center, radius }) {
  const sky = new THREE.HemisphereLight(0xffffff, 0x9a938a, 2.1);
  sky.position.set(0, 0, 1);
  const sun = new THREE.DirectionalLight(0xfff6ea, 1.5);
  sun.position.set(center.x + 3, center.y - 2.2, 6);
  sun.target.position.set(center.x, center.y, 0);
  sun.castShadow = true;
  const reach = radius + 0.6;
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: 2, far: 12 });
  sun.shadow.radius = 2;
  const floor = new THREE.Mesh(new THREE.CircleGeometry(radius + 0.35, 72), new THREE.MeshLambertMaterial({ color: 0xcfc6b8 }));
  floor.position.set(center.x, center.y, 0);
  floor.receiveShadow = true;
  return [sky, sun, sun.target, floor];
}
