// All that touches the insides of VPython 7.6.5 in the page. bridge.py is the same for Python.
// `handler`, `glowObjs`, `shaders`, `Mesh`, `vec`, `vertex`, `triangle` and `canvas` are its globals.
import { cast } from "./shadows.js";

const SHADOW_UNIT = 13; // VPython uses the texture units up to 11
const ON_CPU = drawnOnCpu();
const MOST_PIXELS = ON_CPU ? 5e5 : 4e6;
const casters = [];
const groups = {}; // by name: its objects; or a mesh's vertices and triangles. Some may be spare.
let render, gl, look = {}, drawn = "";

export function prepare(room) {
  window.__context = { glowscript_container: $("#glowscript") };
  // VPython redraws every 17 ms whether or not it keeps up. Take its drawing function, to call once a picture.
  const later = window.setTimeout;
  window.setTimeout = (call, ...rest) => (call.name === "trigger_render" ? void (render = call) : later(call, ...rest));
  // Its spheres have 1,800 triangles each, which is most of the work where a CPU draws.
  const sphere = Mesh.makeSphere, rings = ON_CPU ? 14 : 30;
  Mesh.makeSphere = (radius, count, half) => sphere.call(Mesh, radius, half ? count : Math.min(count, rings), half);
  // Of its shader we keep the declarations; our main() lights the puppets and paints the room and the haze.
  const ours = shaders.opaque_render_fragment.split("void calc_color")[0] + room;
  shaders.opaque_render_fragment = ours;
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

export function show(picture) {
  const ellipsoids = picture.cmds.filter((command) => command.cmd === "ellipsoid").map((command) => command.idx);
  handler({ cmds: picture.cmds });
  casters.push(...ellipsoids.map((index) => glowObjs[index]));
  const scene = canvas.selected;
  window.__adjustupaxis = false; // or each of axis and up turns the other
  for (const change of picture.values) assign(...change);

  const state = JSON.stringify([picture.look, innerWidth, innerHeight, devicePixelRatio]);
  if (picture.values.length === 0 && state === drawn) return;
  drawn = state;
  look = picture.look;
  bend(groups.tack);
  fit(scene);
  gl ??= adopt(scene.__canvas_element.getContext("webgl2"));
  gl.activeTexture(gl.TEXTURE0 + SHADOW_UNIT);
  const shade = cast(casters.filter((blob) => blob.visible), look);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, shade);
  // In a tall window VPython takes `range` to be half the width.
  const range = scene.range;
  scene.range = range * Math.min(innerWidth / innerHeight, 1);
  render();
  scene.range = range;
}

function assign(name, attribute, width, packed) {
  const text = atob(packed), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const values = new Float32Array(bytes.buffer);
  const group = (groups[name] ??= { members: [], triangles: [] });
  if (attribute === "members") return void (group.members = Array.from(values, (index) => glowObjs[index]));
  if (attribute === "frames") return void (group.frames = values);
  if (attribute === "triangles") return connect(group, values);
  for (let at = 0; at < values.length; at += width) {
    const object = (group.members[at / width] ??= vertex());
    if (attribute === "visible") object.visible = values[at] > 0;
    else if (width === 1) object[attribute] = values[at];
    else {
      // The length of an axis is also the shape's length, which only `size` should set.
      const value = vec(values[at], values[at + 1], values[at + 2]);
      object[attribute] = attribute === "axis" && object.size ? value.norm().multiply(object.size.x) : value;
    }
  }
}

// Carry each vertex from rest by its bone's frame, which is three axes and a shift.
function bend({ members, frames }) {
  for (const point of members.filter(({ bone }) => 12 * bone < frames.length)) {
    const m = frames.subarray(12 * point.bone);
    const carry = ({ x, y, z }, w) => vec(...[0, 1, 2].map((i) => x * m[i] + y * m[3 + i] + z * m[6 + i] + w * m[9 + i]));
    [point.pos, point.normal] = [carry(point.rest, 1), carry(point.facing, 0)];
  }
}

function connect({ members, triangles }, corners) {
  for (let at = 0; at < corners.length; at += 3) {
    const [v0, v1, v2] = [0, 1, 2].map((corner) => members[corners[at + corner]]);
    Object.assign((triangles[at / 3] ??= triangle({ v0, v1, v2 })), { v0, v1, v2, visible: true });
  }
  for (const spare of triangles.slice(corners.length / 3)) spare.visible = false;
}

function fit(scene) {
  const affordable = Math.sqrt(MOST_PIXELS / (innerWidth * innerHeight));
  const density = Math.min(devicePixelRatio, ON_CPU ? affordable : Math.max(affordable, 1));
  const [width, height] = [innerWidth, innerHeight].map((length) => Math.max(Math.round(length * density), 1));
  if (scene.width !== width || scene.height !== height) Object.assign(scene, { resizable: false, width, height });
}

// Give VPython's context a texture for the shadows, and each program that it uses the values of room.glsl.
function adopt(context) {
  context.activeTexture(context.TEXTURE0 + SHADOW_UNIT);
  context.bindTexture(context.TEXTURE_2D, context.createTexture());
  context.texParameteri(context.TEXTURE_2D, context.TEXTURE_MIN_FILTER, context.LINEAR);
  const use = context.useProgram.bind(context);
  context.useProgram = (program) => {
    use(program);
    context[program.uniforms.shadows ? "disable" : "enable"](context.CULL_FACE); // all but triangles are solids
    context.uniform1i(program.uniforms.shadows, SHADOW_UNIT);
    for (const [name, value] of Object.entries(look)) context[`uniform${value.length}fv`](program.uniforms[name], value);
  };
  return context;
}
