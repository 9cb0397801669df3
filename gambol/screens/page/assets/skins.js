// A model's own mesh, which skins.py sends. VPython's triangles are each an object, and far too slow for one,
// so it is bent and drawn by a program of our own, in VPython's context and among its depths.
import { frames } from "./bodies.js";
import { along, read, sub, times } from "./vectors.js";

const BONES_UNIT = 14, PICTURE_UNIT = 15; // of textures; bridge.js has 13
const MIPMAPS = 4; // halvings of a picture, past which the patches of an atlas would run into one another
const ATTRIBUTES = { place: 3, normal: 3, colour: 3, uv: 2, leg: 4, joints: 4, weights: 4 }; // the numbers of a vertex
const FLOAT = 4; // bytes

const VERTEX = /* glsl */ `#version 300 es
uniform highp sampler2D bones; // a row for each member: its coat, then the three rows of each joint's matrix
uniform mat4 to_clip;
uniform float by_side;
in vec3 place, normal, colour;
in vec2 uv;
in vec4 leg, joints, weights;
out vec3 v_place, v_normal, v_colour, v_coat;
out vec2 v_uv;
out vec4 v_marks; // the legs' colours; alpha: how much of the picture still shows

void main() {
    mat3x4 frame = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        int column = 1 + 3 * int(joints[i]);
        for (int k = 0; k < 3; k++) frame[k] += weights[i] * texelFetch(bones, ivec2(column + k, gl_InstanceID), 0);
    }
    v_place = vec4(place, 1.0) * frame, v_normal = vec4(normal, 0.0) * frame;
    v_colour = colour, v_uv = uv, v_coat = texelFetch(bones, ivec2(0, gl_InstanceID), 0).rgb;
    v_marks = vec4(by_side * leg.rgb, 1.0 - by_side * abs(leg.a));
    gl_Position = to_clip * vec4(v_place, 1.0);
}`;

// It is lit and hazed as room.js does the blobs.
const fragment = (dye) => /* glsl */ `#version 300 es
precision highp float;
uniform sampler2D picture;
uniform float cutoff;
uniform vec3 main_colour, ambient, sun, sunlight, fill, fill_light, sky, centre;
in vec3 v_place, v_normal, v_colour, v_coat;
in vec2 v_uv;
in vec4 v_marks;
out vec4 pixel;
${dye}
void main() {
    vec4 texel = texture(picture, v_uv);
    if (texel.a < cutoff) discard;
    vec3 paint = dyed(v_colour * texel.rgb, main_colour, v_coat) * v_marks.a + v_marks.rgb;
    vec3 facing = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec3 light = ambient + sunlight * max(dot(facing, normalize(sun)), 0.0) + fill_light * max(dot(facing, normalize(fill)), 0.0);
    pixel = vec4(mix(paint * light, sky, smoothstep(24.0, 44.0, distance(v_place.xz, centre.xz))), 1.0);
}`;

const uploads = new Map(); // by part
let program;

// Resolves when the pictures of those of `parts` that have any can be drawn.
export function decode(parts) {
  const materials = Object.values(parts).flatMap((part) => part.materials ?? []).filter((material) => !material.image);
  return Promise.all(materials.map(async (material) => {
    const file = new Blob([Uint8Array.from(atob(material.picture), (letter) => letter.charCodeAt(0))]);
    material.image = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  }));
}

// All the members of a body, as `draw` takes them. With `headless`, the head shrinks to nothing.
export function posed(body, part, shift, { sides, headless }) {
  const members = body.sizes.length, slots = body.palette.length / 3 / members, width = 1 + part.places.length;
  const bones = new Float32Array(4 * width * members);
  body.sizes.forEach((size, member) => {
    bones.set(read(body.palette, 3 * slots * member), 4 * width * member);
    frames(body, member, shift).forEach(({ place, axes }, joint) => {
      const [x, y, z] = axes.map((axis) => times(axis, headless && part.head.includes(joint) ? 1e-3 : size));
      const move = sub(place, along([x, y, z], read(part.places, 3 * joint)));
      bones.set([0, 1, 2].flatMap((row) => [x[row], y[row], z[row], move[row]]), 4 * (width * member + 1 + 3 * joint));
    });
  });
  return { part, bones, width, members, sides };
}

// Draw `skins` into whatever is bound. `values` are the shaders' vectors.
export function draw(gl, skins, toClip, values) {
  const before = gl.getParameter(gl.CURRENT_PROGRAM), { useProgram, uniformMatrix4fv } = WebGL2RenderingContext.prototype;
  program ??= link(gl, skins[0].part.dye);
  useProgram.call(gl, program); // bridge.js has changed these two, for VPython's programs
  uniformMatrix4fv.call(gl, program.uniforms.to_clip, false, toClip);
  const { uniforms } = program;
  for (const [name, value] of Object.entries(values)) if (uniforms[name]) gl.uniform3fv(uniforms[name], value);
  gl.uniform1i(uniforms.bones, BONES_UNIT);
  gl.uniform1i(uniforms.picture, PICTURE_UNIT);
  for (const { part, bones, width, members, sides } of skins) {
    if (!uploads.has(part)) uploads.set(part, upload(gl, part));
    gl.activeTexture(gl.TEXTURE0 + BONES_UNIT);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, members, 0, gl.RGBA, gl.FLOAT, bones);
    gl.uniform3fv(uniforms.main_colour, part.mainColour);
    gl.uniform1f(uniforms.by_side, sides ? 0.9 : 0);
    gl.activeTexture(gl.TEXTURE0 + PICTURE_UNIT);
    for (const { array, texture, triangles, cutoff, doubleSided } of uploads.get(part).materials) {
      gl[doubleSided ? "disable" : "enable"](gl.CULL_FACE);
      gl.bindVertexArray(array);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.uniform1f(uniforms.cutoff, cutoff);
      gl.drawElementsInstanced(gl.TRIANGLES, triangles.length, gl.UNSIGNED_INT, 0, members);
    }
  }
  gl.bindVertexArray(null);
  useProgram.call(gl, before);
}

// Give back the memory of a part that is no longer used.
export function forget(part) {
  uploads.get(part)?.release();
  uploads.delete(part);
}

function link(gl, dye) {
  const made = gl.createProgram();
  for (const [kind, text] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, fragment(dye)]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(made, shader);
  }
  Object.keys(ATTRIBUTES).forEach((name, location) => gl.bindAttribLocation(made, location, name));
  gl.linkProgram(made);
  if (!gl.getProgramParameter(made, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(made));
  const names = Array.from({ length: gl.getProgramParameter(made, gl.ACTIVE_UNIFORMS) }, (_, at) => gl.getActiveUniform(made, at).name);
  made.uniforms = Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(made, name)]));
  gl.activeTexture(gl.TEXTURE0 + BONES_UNIT);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  return made;
}

// For each material, a vertex array and a texture.
function upload(gl, part) {
  const buffers = [], stride = FLOAT * Object.values(ATTRIBUTES).reduce((sum, count) => sum + count);
  function fill(target, values) {
    buffers.push(gl.createBuffer());
    gl.bindBuffer(target, buffers.at(-1));
    gl.bufferData(target, values, gl.STATIC_DRAW);
  }
  fill(gl.ARRAY_BUFFER, part.vertices);
  gl.activeTexture(gl.TEXTURE0 + PICTURE_UNIT);
  const materials = part.materials.map((material) => {
    const array = gl.createVertexArray(), texture = gl.createTexture();
    gl.bindVertexArray(array);
    fill(gl.ELEMENT_ARRAY_BUFFER, Uint32Array.from(material.triangles));
    let offset = 0;
    Object.values(ATTRIBUTES).forEach((count, location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, count, gl.FLOAT, false, stride, offset);
      offset += FLOAT * count;
    });
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, material.image);
    const [wrapS, wrapT] = material.wrap;
    const settings = { WRAP_S: wrapS, WRAP_T: wrapT, MAX_LEVEL: MIPMAPS, MIN_FILTER: gl.LINEAR_MIPMAP_LINEAR };
    for (const [name, value] of Object.entries(settings)) gl.texParameteri(gl.TEXTURE_2D, gl[`TEXTURE_${name}`], value);
    gl.generateMipmap(gl.TEXTURE_2D);
    return { ...material, array, texture };
  });
  function release() {
    for (const buffer of buffers) gl.deleteBuffer(buffer);
    for (const { array, texture } of materials) gl.deleteVertexArray(array), gl.deleteTexture(texture);
  }
  return { materials, release };
}
