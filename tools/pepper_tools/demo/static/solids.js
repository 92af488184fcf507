// Geometry for the 3D view. Everything is in the robot frame, in metres, with z up.
import * as THREE from "./three/three.js";

const UP = new THREE.Vector3(0, 1, 0); // of three.js's own shapes
const PAINTED = new THREE.MeshLambertMaterial({ vertexColors: true, side: THREE.DoubleSide });

export const point = (xyz) => new THREE.Vector3(...xyz);

export function solid(geometry, material, position = [0, 0, 0]) {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.set(...position);
  mesh.castShadow = true;
  return mesh;
}

// One of the simulator's meshes, as shapes.py packs it.
export function unpacked({ vertices, colours, triangles }) {
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(new Float32Array(bytes(vertices)), 3));
  geometry.setAttribute("color", new THREE.BufferAttribute(new Float32Array(bytes(colours)), 3));
  geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(bytes(triangles)), 1));
  geometry.computeVertexNormals();
  geometry.computeBoundingBox();
  return solid(geometry, PAINTED);
}

// A closed band through `at(along, angle)`, where `along` runs from 0 to 1.
export function surface(at, rows = 24, sides = 32) {
  const points = [];
  const triangles = [];
  for (let row = 0; row <= rows; row++) {
    for (let side = 0; side < sides; side++) {
      points.push(at(row / rows, (2 * Math.PI * side) / sides));
      const [here, next] = [row * sides + side, row * sides + ((side + 1) % sides)];
      if (row < rows) triangles.push(here, next, next + sides, here, next + sides, here + sides);
    }
  }
  const geometry = new THREE.BufferGeometry().setFromPoints(points).setIndex(triangles);
  geometry.computeVertexNormals();
  return geometry;
}

// Turns a mesh that lies along y from its origin, so that it runs from one point towards another.
export function aim(mesh, from, to) {
  mesh.position.copy(from);
  mesh.quaternion.setFromUnitVectors(UP, to.clone().sub(from).normalize());
}

// Moves part of the way to a pose, which smooths the simulator's frames out to the screen's rate.
export function approach(object, matrix, share) {
  const [position, turn] = [new THREE.Vector3(), new THREE.Quaternion()];
  new THREE.Matrix4().fromArray(matrix).decompose(position, turn, new THREE.Vector3());
  object.position.lerp(position, share);
  object.quaternion.slerp(turn, share);
}
