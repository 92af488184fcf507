// A simulated visitor: the same head and body that Pepper's camera sees.
import * as THREE from "./three/three.js";
import { approach, point, solid, unpacked } from "./solids.js";

const IRIS = new THREE.MeshBasicMaterial({ color: 0x1c130e });
const STRIDE = 1.25; // metres, for both feet
const HIP_BELOW_TOP = 0.06;

// Hangs a limb from its top, so that it can swing. The body's y is down.
function hinged(shape) {
  const limb = unpacked(shape);
  const { min, max } = limb.geometry.boundingBox;
  limb.position.set(0, min.y + HIP_BELOW_TOP, (min.z + max.z) / 2);
  limb.geometry.translate(...limb.position.clone().negate());
  return limb;
}

export class Person extends THREE.Group {
  constructor({ head, eyes, torso, arms, legs }) {
    super();
    this.eyeballs = eyes.map(point);
    this.irises = eyes.map(() => solid(new THREE.SphereGeometry(0.0065, 10, 8), IRIS));
    this.head = new THREE.Group().add(unpacked(head), ...this.irises);
    this.limbs = [arms[0], legs[1], arms[1], legs[0]].map(hinged); // the first two swing together
    this.body = new THREE.Group().add(unpacked(torso), ...this.limbs);
    Object.assign(this, { target: new THREE.Vector3(), walked: 0, swing: 0, isNew: true });
    this.add(this.head, this.body);
  }

  move({ body, head, target, walking }, usualShare) {
    const share = this.isNew ? 1 : usualShare;
    const before = this.body.position.clone();
    approach(this.body, body, share);
    approach(this.head, head, share);
    this.target.lerp(point(target), share);
    this.head.updateMatrixWorld();
    const seen = this.head.worldToLocal(this.target.clone());
    this.irises.forEach((iris, side) => iris.position.copy(seen).setLength(0.0085).add(this.eyeballs[side]));

    const step = this.body.position.clone().sub(before).applyQuaternion(this.body.quaternion.clone().invert());
    this.walk(walking && !this.isNew ? step : null, usualShare);
    this.isNew = false;
  }

  // The simulator slides people along, so the limbs swing here, along the way that the body goes.
  walk(step, share) {
    this.swing += ((step ? 0.3 : 0) - this.swing) * Math.min(share, 0.3);
    if (step?.length() > 1e-4) {
      this.walked += step.length();
      this.across = new THREE.Vector3(step.z, 0, -0.4 * step.x).normalize();
    }
    const angle = this.swing * Math.sin((2 * Math.PI * this.walked) / STRIDE);
    if (this.across) this.limbs.forEach((limb, index) => limb.quaternion.setFromAxisAngle(this.across, index < 2 ? angle : -angle));
  }

  dispose() {
    this.removeFromParent();
    this.traverse((part) => part.geometry?.dispose());
  }
}
