// The lines of sight in the 3D view. Their colours are those of the page's key.
import * as THREE from "./three/three.js";
import { aim } from "./solids.js";

const DOTS = 26;

function ink(name, opacity) {
  const color = getComputedStyle(document.body).getPropertyValue(name);
  return new THREE.MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false });
}

const rod = (start, end, material) => new THREE.Mesh(new THREE.CylinderGeometry(end, start, 1, 16, 1, true).translate(0, 0.5, 0), material);

function fading(mesh, opacityAtEnd) {
  const { position } = mesh.geometry.attributes;
  const tints = Array.from({ length: position.count }, (_, index) => [1, 1, 1, position.getY(index) > 0.5 ? opacityAtEnd : 1]);
  mesh.geometry.setAttribute("color", new THREE.Float32BufferAttribute(tints.flat(), 4));
  mesh.material.vertexColors = true;
  return mesh;
}

class Ray extends THREE.Group {
  span(from, to) {
    aim(this, from, to);
    this.scale.y = from.distanceTo(to);
  }
}

export const trueGaze = () => new Ray().add(rod(0.002, 0.005, ink("--true", 0.9)));

// A beam, because the neck cannot always aim straight at a thing, and need not.
export const peppersGaze = () => new Ray().add(fading(rod(0.004, 0.004, ink("--chosen", 1)), 0.25), fading(rod(0.02, 0.13, ink("--chosen", 0.4)), 0));

export function estimatedGaze() {
  const dots = new THREE.InstancedMesh(new THREE.CylinderGeometry(0.005, 0.005, 0.5 / DOTS, 6), ink("--gaze", 1), DOTS);
  for (let dot = 0; dot < DOTS; dot++) dots.setMatrixAt(dot, new THREE.Matrix4().makeTranslation(0, (dot + 1) / DOTS, 0));
  return new Ray().add(dots);
}
