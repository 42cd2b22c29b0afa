// Thin wrappers over WebGL 2: programs, meshes and the texture array.

import { VERTEX_FLOATS } from "./mesher.js";

export function linkProgram(gl, { vertex, fragment }) {
  const program = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  const uniforms = {};
  for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); i++) {
    const { name } = gl.getActiveUniform(program, i);
    uniforms[name] = gl.getUniformLocation(program, name);
  }
  return { program, uniforms };
}

export function uploadTiles(gl, image) {
  const size = image.width, target = gl.TEXTURE_2D_ARRAY;
  gl.bindTexture(target, gl.createTexture());
  gl.texImage3D(target, 0, gl.RGBA8, size, size, image.height / size, 0, gl.RGBA, gl.UNSIGNED_BYTE, image.data);
  gl.generateMipmap(target);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
}

export class Mesh {
  constructor(gl, vertices = new Float32Array()) {
    this.gl = gl;
    this.buffer = gl.createBuffer();
    this.layout = gl.createVertexArray();
    this.upload(vertices);
    gl.bindVertexArray(this.layout);
    [[3, 0], [3, 3], [2, 6]].forEach(([floats, start], location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, floats, gl.FLOAT, false, VERTEX_FLOATS * 4, start * 4);
    });
  }

  upload(vertices) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.buffer);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, vertices, this.gl.STATIC_DRAW);
    this.count = vertices.length / VERTEX_FLOATS;
  }

  draw(mode = this.gl.TRIANGLES) {
    this.gl.bindVertexArray(this.layout);
    this.gl.drawArrays(mode, 0, this.count);
  }
}
