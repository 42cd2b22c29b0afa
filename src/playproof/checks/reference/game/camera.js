// Camera arithmetic. Matrices are column-major; at yaw 0 the camera faces -z, and a positive yaw turns it left.

export function facing(yaw, pitch) {
  return [-Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)];
}

export function perspective(fieldOfView, aspect, near, far) {
  const f = 1 / Math.tan(fieldOfView / 2), depth = near - far;
  return [f / aspect, 0, 0, 0, 0, f, 0, 0, 0, 0, (far + near) / depth, -1, 0, 0, 2 * far * near / depth, 0];
}

export function viewMatrix({ eye, yaw, pitch }) {
  const right = facing(yaw - Math.PI / 2, 0),
    up = facing(yaw, pitch + Math.PI / 2),
    back = facing(yaw + Math.PI, -pitch);
  const column = (i) => [right[i], up[i], back[i], 0];
  const shift = (axis) => -(axis[0] * eye[0] + axis[1] * eye[1] + axis[2] * eye[2]);
  return [...column(0), ...column(1), ...column(2), shift(right), shift(up), shift(back), 1];
}
