// All that touches the insides of VPython 7.6.5 in the page. bridge.py is the same for Python.
// `handler`, `glowObjs`, `shaders`, `Mesh`, `vec`, `vertex`, `triangle` and `canvas` are its globals.
//
// There is one canvas. For each lane in turn its objects are posed, and it is drawn into that lane's part of the page.
import { melt, prepareMelting } from "./melt.js";
import { ROOM } from "./room.js";
import * as skins from "./skins.js";
import { add, cross, length, sub, times, unit } from "./vectors.js";

const SHADOW_UNIT = 13; // VPython uses the texture units up to 11
const ON_CPU = drawnOnCpu();
const MOST_PIXELS = ON_CPU ? 5e5 : 4e6;
const SHININESS = 0.15; // unless a shape has its own
const NEAR = 0.01, NEAREST = 0.1, BEYOND = 150; // drawn from this share of the way to the target, or so many metres, to so many past it
// room.js knows the floor and the walls by their having no shininess, and the walls by their being emissive.
const SURFACES = { floor: { shininess: 0, emissive: false }, wall: { shininess: 0, emissive: true }, tack: { shininess: 0.6, emissive: false } };
const pools = { ellipsoid: [], cylinder: [], cone: [] }; // VPython cannot forget an object, so spares are hidden
const meshes = new Map(); // by lane, surface and number: its vertices and triangles, of which some may be spare
let redraw, gl, look = {}, projection, shadowTarget;
const toVec = ([x, y, z]) => vec(x, y, z), fromVec = ({ x, y, z }) => [x, y, z];

export function prepare() {
  window.__context = { glowscript_container: $("#glowscript") };
  // VPython redraws every 17 ms whether or not it keeps up. Take its drawing function, to call once a picture.
  const later = window.setTimeout;
  window.setTimeout = (call, ...rest) => (call.name === "trigger_render" ? void (redraw = call) : later(call, ...rest));
  // Its spheres have 1,800 triangles each, which is most of the work where a CPU draws.
  const sphere = Mesh.makeSphere, rings = ON_CPU ? 14 : 30;
  Mesh.makeSphere = (radius, count, half) => sphere.call(Mesh, radius, half ? count : Math.min(count, rings), half);
  // Of its shader we keep the declarations; our main() lights the puppets and paints the room and the haze.
  const ours = shaders.opaque_render_fragment.split("void calc_color")[0] + ROOM;
  shaders.opaque_render_fragment = ours;
  prepareMelting();
  // A CPU runs every branch of a shader, so only the program for triangles gets the room's. Vertex shaders come first.
  const source = WebGL2RenderingContext.prototype.shaderSource;
  let triangles = false;
  WebGL2RenderingContext.prototype.shaderSource = function (shader, text) {
    source.call(this, shader, text === ours && triangles ? text.replace("\n", "\n#define ROOM\n") : text);
    triangles = text === shaders.tri_render_vertex;
  };
  // Firefox drops the attributes that a shader does not use. VPython still sets them, at the location `undefined`,
  // which WebGL reads as 0: the positions'.
  for (const name of ["vertexAttribPointer", "enableVertexAttribArray"]) {
    const set = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (location, ...rest) {
      if (location !== undefined) set.call(this, location, ...rest);
    };
  }
}

// Resolves when the last picture is really drawn. Pictures that queued up would delay every key behind them.
export async function finished() {
  if (!ON_CPU || !gl || gl.isContextLost()) return;
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await new Promise((go) => setTimeout(go, 4));
  gl.deleteSync(fence);
}

function drawnOnCpu() {
  const probe = document.createElement("canvas").getContext("webgl2");
  const names = probe?.getExtension("WEBGL_debug_renderer_info");
  const name = names ? probe.getParameter(names.UNMASKED_RENDERER_WEBGL) : "";
  probe?.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}

// Make the objects that Python's VPython has made.
export function make(cmds) {
  handler({ cmds: structuredClone(cmds) }); // it takes its commands apart
  for (const { cmd, idx } of cmds) pools[cmd]?.push(glowObjs[idx]);
}

export function daylight() {
  return { sun: fromVec(canvas.selected.lights[0].direction), sky: fromVec(canvas.selected.background) };
}

// Give the canvas the page's size, and clear it.
export function begin() {
  const scene = canvas.selected, affordable = Math.sqrt(MOST_PIXELS / (innerWidth * innerHeight));
  const density = Math.min(devicePixelRatio, ON_CPU ? affordable : Math.max(affordable, 1));
  const [width, height] = [innerWidth, innerHeight].map((pixels) => Math.max(Math.round(pixels * density), 1));
  if (scene.width !== width || scene.height !== height) Object.assign(scene, { resizable: false, width, height });
  scene.__activate();
  gl ??= adopt(scene.__canvas_element.getContext("webgl2"));
  gl.disable(gl.SCISSOR_TEST);
  gl.clearColor(1, 1, 1, 1); // the seams between lanes
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.enable(gl.SCISSOR_TEST);
}

// Draw lane number `lane`. `look` has the values for room.js.
export function render(lane, drawing) {
  window.__adjustupaxis = false; // or each of axis and up turns the other, which spoils a half turn in one step
  for (const [kind, pool] of Object.entries(pools)) pose(pool, drawing.solids.filter((solid) => solid.kind === kind));
  for (const mesh of meshes.values()) mesh.owner.__vis = false;
  const counts = {};
  for (const mesh of drawing.meshes) lay(`${lane} ${mesh.surface} ${(counts[mesh.surface] = (counts[mesh.surface] ?? 0) + 1)}`, mesh);
  aim(canvas.selected, drawing.view);
  look = drawing.look;
  gl.activeTexture(gl.TEXTURE0 + SHADOW_UNIT);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, drawing.shadows);
  if (drawing.skins.length) castSkins(drawing.skins, drawing.shadows.width);
  redraw();
  if (drawing.skins.length) drawSkins(drawing.skins, drawing.view);
}

// Add the models' shadows to those of the blobs, slid along the sunlight as in shadows.js.
function castSkins(drawn, pixels) {
  const { sun, shade: [x, y, z, width] } = look, east = sun[0] / sun[1], south = sun[2] / sun[1];
  const flat = [1, 0, 0, 0, -east, -south, 0, 0, 0, 1, 0, 0, y * east - x, y * south - z, 0, width / 2];
  const viewport = gl.getParameter(gl.VIEWPORT);
  gl.bindFramebuffer(gl.FRAMEBUFFER, shadowTarget);
  gl.viewport(0, 0, pixels, pixels);
  gl.disable(gl.SCISSOR_TEST);
  skins.draw(gl, drawn, flat, {});
  gl.enable(gl.SCISSOR_TEST);
  gl.viewport(...viewport);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
}

function drawSkins(drawn, { eye, target }) {
  const { ambient, up, lights: [key, fill] } = canvas.selected;
  const toClip = mat4.multiply(projection, mat4.lookAt(eye, target, fromVec(up)), mat4.create());
  const light = { ambient, sunlight: key.color, fill: fill.direction, fill_light: fill.color };
  skins.draw(gl, drawn, toClip, { ...look, ...Object.fromEntries(Object.entries(light).map(([name, value]) => [name, fromVec(value)])) });
}

// VPython's shapes run along their x, and the place of any but an ellipsoid is its base.
function pose(pool, solids) {
  pool.forEach((object, at) => {
    object.visible = at < solids.length;
    if (!object.visible) return;
    const { kind, middle, halves: [x, y, z], colour, shininess = SHININESS } = solids[at];
    object.pos = toVec(kind === "ellipsoid" ? middle : sub(middle, z));
    object.axis = toVec(unit(z));
    object.up = toVec(unit(x));
    object.size = vec(2 * length(z), 2 * length(x), 2 * length(y));
    object.color = toVec(colour);
    object.shininess = shininess;
    melt(object, solids[at].neighbours);
  });
}

// `vertex(row)` gives a vertex's place, normal and colour. They are not asked for again while `key` stays the same.
function lay(name, { surface, triangles: corners, count, vertex: vertexAt, key }) {
  if (!meshes.has(name)) meshes.set(name, { vertices: [], triangles: [], owner: {} });
  const mesh = meshes.get(name), { vertices, triangles, owner } = mesh;
  owner.__vis = true; // VPython skips the triangles of an owner that is not visible
  if (key !== undefined && key === mesh.key) return;
  for (let row = 0; row < count; row++) {
    const { place, normal, colour } = vertexAt(row), point = (vertices[row] ??= vertex(SURFACES[surface]));
    [point.pos, point.normal] = [toVec(place), toVec(normal)];
    if (colour) point.color = toVec(colour);
  }
  if (corners !== mesh.corners) {
    for (let at = 0; at < corners.length; at += 3) {
      const [v0, v1, v2] = [0, 1, 2].map((corner) => vertices[corners[at + corner]]);
      const face = (triangles[at / 3] ??= Object.assign(triangle({ v0, v1, v2 }), { __owner: owner }));
      if (face.v0 !== v0 || face.v1 !== v1 || face.v2 !== v2 || !face.visible) Object.assign(face, { v0, v1, v2, visible: true });
    }
    for (const spare of triangles.slice(corners.length / 3)) spare.visible = false;
  }
  Object.assign(mesh, { key, corners });
}

// VPython places the eye. The projection is ours, as the target belongs in the middle of the lane's box.
function aim(scene, { eye, target, axes: [right], focal, middle, region }) {
  const distance = length(sub(target, eye)), ahead = unit(sub(target, eye)), up = cross(right, ahead);
  const slope = innerHeight / 2 / focal;
  const narrowing = Math.min(scene.__canvas_element.clientWidth / scene.__canvas_element.clientHeight, 1); // `range` is half the shorter side
  Object.assign(scene, { center: toVec(target), axis: toVec(ahead), up: toVec(up), fov: 2 * Math.atan(slope), range: distance * slope * narrowing });
  scene.lights[1].direction = toVec(times(add(times(right, 0.5), ahead), -1)); // the fill, from beside the eye

  const near = Math.max(NEAR * distance, NEAREST), far = distance + BEYOND;
  const [left, top, wide, deep] = [-middle[0], middle[1], innerWidth, innerHeight].map((pixels) => (pixels * near) / focal);
  projection = mat4.frustum(left, left + wide, top - deep, top, near, far);
  const [x0, x1] = [region.x, region.x + region.width].map((pixels) => Math.round((pixels * scene.width) / innerWidth));
  const [y1, y0] = [region.y, region.y + region.height].map((pixels) => Math.round((1 - pixels / innerHeight) * scene.height));
  gl.scissor(x0, y0, x1 - x0, y1 - y0);
}

// Give VPython's context a texture for the shadows, and each program that it uses our projection and room.js's values.
function adopt(context) {
  context.activeTexture(context.TEXTURE0 + SHADOW_UNIT);
  const shadows = context.createTexture();
  context.bindTexture(context.TEXTURE_2D, shadows);
  context.bindFramebuffer(context.FRAMEBUFFER, (shadowTarget = context.createFramebuffer()));
  context.framebufferTexture2D(context.FRAMEBUFFER, context.COLOR_ATTACHMENT0, context.TEXTURE_2D, shadows, 0);
  context.bindFramebuffer(context.FRAMEBUFFER, null);
  context.texParameteri(context.TEXTURE_2D, context.TEXTURE_MIN_FILTER, context.LINEAR);
  const use = context.useProgram.bind(context), setMatrix = context.uniformMatrix4fv.bind(context);
  let uniforms;
  context.useProgram = (program) => {
    use(program);
    uniforms = program.uniforms;
    context[uniforms.shadows ? "disable" : "enable"](context.CULL_FACE); // all but triangles are solids
    context.uniform1i(uniforms.shadows, SHADOW_UNIT);
    for (const [name, value] of Object.entries(look)) context[`uniform${value.length}fv`](uniforms[name], value);
  };
  context.uniformMatrix4fv = (location, transposed, matrix) =>
    setMatrix(location, transposed, location === uniforms.projMatrix ? projection : matrix);
  return context;
}
