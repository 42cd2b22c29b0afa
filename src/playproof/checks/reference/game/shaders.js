// The two GPU programs: textured and fogged surfaces, and the sky behind them.

const PREAMBLE = `#version 300 es
precision highp float;
const vec3 HAZE = vec3(0.78, 0.89, 0.96);
`;

export const SURFACE = {
  vertex: `${PREAMBLE}
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 texel;
    layout(location = 2) in vec2 shade;
    uniform mat4 projection, view;
    uniform vec3 offset;
    out vec3 vTexel, vFromEye;
    out vec2 vShade;
    void main() {
      vec4 seen = view * vec4(position + offset, 1.0);
      vTexel = texel;
      vShade = shade;
      vFromEye = seen.xyz;
      gl_Position = projection * seen;
    }`,
  fragment: `${PREAMBLE}
    uniform mediump sampler2DArray tiles;
    uniform float fogEnd;
    in vec3 vTexel, vFromEye;
    in vec2 vShade;
    out vec4 colour;
    void main() {
      float fog = min(1.0, dot(vFromEye, vFromEye) / (fogEnd * fogEnd));
      colour = vec4(mix(texture(tiles, vTexel).rgb * vShade.x, HAZE, fog), vShade.y);
    }`,
};

export const SKY = {
  vertex: `${PREAMBLE}
    uniform mat4 projection, view;
    out vec3 vRay;
    void main() {
      vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
      vRay = vec3(corner / vec2(projection[0][0], projection[1][1]), -1.0) * mat3(view);
      gl_Position = vec4(corner, 1.0, 1.0);
    }`,
  fragment: `${PREAMBLE}
    const vec3 ZENITH = vec3(0.29, 0.56, 0.92), SUNLIGHT = vec3(1.0, 0.98, 0.88), SUN = vec3(0.48, 0.6, 0.64);
    in vec3 vRay;
    out vec4 colour;
    void main() {
      vec3 ray = normalize(vRay);
      float low = 1.0 - max(ray.y, 0.0);
      float glow = min(1.0, 0.002 / (1.0005 - dot(ray, SUN)));
      colour = vec4(mix(mix(ZENITH, HAZE, low * low * low), SUNLIGHT, glow), 1.0);
    }`,
};
