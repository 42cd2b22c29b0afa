// Draws a frame: land, outline, sky, sea, clouds, and last the block in hand.

import { HOTBAR } from "./blocks.js";
import { facing, perspective, viewMatrix } from "./camera.js";
import faults from "./faults.js";
import { linkProgram, Mesh, uploadTiles } from "./gpu.js";
import { meshChunk, meshCube } from "./mesher.js";
import { meshClouds, meshOutline, meshSea } from "./scenery.js";
import { SKY, SURFACE } from "./shaders.js";
import { CHUNK, chunkCorner, CHUNKS, HEIGHT, SIZE } from "./world.js";

const FIELD_OF_VIEW = 70 * Math.PI / 180, FOG_END = 72, CLOUD_FOG_END = 400;
const CHUNK_RADIUS = Math.hypot(CHUNK, HEIGHT, CHUNK) / 2;
const HAND_FIELD_OF_VIEW = 0.5,
  HAND_VIEW = viewMatrix({ eye: facing(0.6, -0.3).map((v) => -9 * v), yaw: 0.6, pitch: -0.3 });

export class Renderer {
  constructor(canvas, world, seed, textures) {
    const gl = this.gl = canvas.getContext("webgl2", { antialias: false, alpha: false });
    if (!gl) throw new Error("This game needs WebGL 2.");
    this.world = world;
    this.surface = linkProgram(gl, SURFACE);
    this.sky = linkProgram(gl, SKY);
    this.chunks = Array.from({ length: CHUNKS * CHUNKS }, () => new Mesh(gl));
    this.sea = new Mesh(gl, meshSea(world));
    this.clouds = new Mesh(gl, meshClouds(seed));
    this.outline = new Mesh(gl, meshOutline());
    this.held = HOTBAR.map((block) => new Mesh(gl, meshCube(block)));
    uploadTiles(gl, textures);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  // `aimed` is a block's cell and `slot` a place in the hotbar. The title screen has neither.
  draw({ camera, seconds, aimed, slot }) {
    const { gl, world } = this;
    for (const chunk of world.staleChunks) this.chunks[chunk].upload(meshChunk(world, chunk));
    world.staleChunks.clear();
    const aspect = this.#fitWindow();
    const lens = [perspective(FIELD_OF_VIEW, aspect, 0.1, 400), viewMatrix(camera)];
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

    this.#use(this.surface, ...lens);
    if (!faults.invisible_world) { for (const mesh of this.#chunksAhead(camera)) this.#drawMesh(mesh); }
    if (aimed) this.#drawMesh(this.outline, { offset: aimed, mode: gl.LINES });

    this.#use(this.sky, ...lens);
    gl.drawArrays(gl.TRIANGLES, 0, 3);

    this.#use(this.surface, ...lens);
    gl.enable(gl.BLEND);
    gl.disable(gl.CULL_FACE);
    if (!faults.invisible_world) this.#drawMesh(this.sea);
    const drift = 60 * Math.sin(seconds / 120);
    this.#drawMesh(this.clouds, { offset: [SIZE / 2 + drift, 0, SIZE / 2], fogEnd: CLOUD_FOG_END });
    gl.enable(gl.CULL_FACE);
    gl.disable(gl.BLEND);

    if (slot !== undefined) this.#drawHand(slot, aspect);
  }

  #drawHand(slot, aspect) {
    const projection = perspective(HAND_FIELD_OF_VIEW, aspect, 1, 20);
    projection.splice(8, 2, -0.74, 0.74); // Shifts the picture to the bottom right corner.
    this.gl.clear(this.gl.DEPTH_BUFFER_BIT);
    this.#use(this.surface, projection, HAND_VIEW);
    this.#drawMesh(this.held[slot]);
  }

  #fitWindow() {
    const { canvas } = this.gl;
    if (canvas.width !== canvas.clientWidth || canvas.height !== canvas.clientHeight) {
      canvas.width = canvas.clientWidth;
      canvas.height = canvas.clientHeight;
      this.gl.viewport(0, 0, canvas.width, canvas.height);
    }
    return canvas.width / canvas.height;
  }

  // Nearest first, so that hidden pixels fail the depth test before they are shaded.
  #chunksAhead({ eye, yaw, pitch }) {
    const forward = facing(yaw, pitch);
    return this.chunks
      .map((mesh, chunk) => {
        const [x, z] = chunkCorner(chunk);
        const to = [x + CHUNK / 2 - eye[0], HEIGHT / 2 - eye[1], z + CHUNK / 2 - eye[2]];
        return { mesh, distance: Math.hypot(...to), ahead: to.reduce((sum, v, i) => sum + v * forward[i], 0) };
      })
      .filter(({ ahead }) => ahead > -CHUNK_RADIUS)
      .sort((a, b) => a.distance - b.distance)
      .map(({ mesh }) => mesh);
  }

  #use({ program, uniforms }, projection, view) {
    this.gl.useProgram(program);
    this.gl.uniformMatrix4fv(uniforms.projection, false, projection);
    this.gl.uniformMatrix4fv(uniforms.view, false, view);
  }

  #drawMesh(mesh, { offset = [0, 0, 0], fogEnd = FOG_END, mode } = {}) {
    this.gl.uniform3fv(this.surface.uniforms.offset, offset);
    this.gl.uniform1f(this.surface.uniforms.fogEnd, fogEnd);
    mesh.draw(mode);
  }
}
