// From a picture's lanes to VPython's shapes and meshes.
import * as arena from "./arena.js";
import * as bodies from "./bodies.js";
import * as bridge from "./bridge.js";
import { cast } from "./shadows.js";
import * as shapes from "./shapes.js";
import { forget, posed } from "./skins.js";
import { add, clamp, length, sub, times } from "./vectors.js";

// A GPU's numbers are too coarse far from zero, so all is drawn from a zero that moves in steps of this many metres.
// The floor's pattern repeats within it.
const ZERO_STEP = 20;
const SHADE_PIXELS = 768; // across the sheet of shadows, shared out among the lanes
const SHADE_SPAN = 2.4, SHADE_METRES = [4, 90]; // its width: in widths of the lane's box, and at least and at most
const parts = new Map();

export function stockUp({ cmds, parts: fresh, drop = [] }) {
  bridge.make(cmds);
  for (const id of drop) {
    forget(parts.get(id));
    parts.delete(id);
  }
  for (const [id, part] of Object.entries(fresh)) parts.set(id, part);
}

export const heightAt = (lane, x, z) => arena.heightAt(lane, parts.get(lane.floor.part), x, z);

export function draw(lanes, views) {
  bridge.begin();
  const pixels = Math.round(SHADE_PIXELS / Math.sqrt(lanes.length));
  lanes.forEach((lane, number) => drawLane(lane, number, views[number], pixels));
}

function drawLane(lane, number, seen, pixels) {
  const zero = lane.origin.map((metres) => ZERO_STEP * Math.round(metres / ZERO_STEP)), shift = sub(lane.origin, zero);
  const view = { ...seen, eye: add(seen.eye, shift), target: add(seen.target, shift) };
  const ground = parts.get(lane.floor.part);
  const isModel = (body) => "materials" in parts.get(body.part);
  const flesh = (make) => (body) => make(body, parts.get(body.part), shift, { sides: lane.sides, headless: body.name === view.inside });
  const skins = lane.bodies.filter(isModel).map(flesh(posed));
  const solids = [
    ...lane.bodies.filter((body) => !isModel(body)).flatMap(flesh(bodies.blobs)),
    ...shapes.rods(lane.rods, shift),
    ...(lane.support ? shapes.rods(lane.support.rows, sub(lane.support.at, zero)) : []),
    ...(lane.prints ? shapes.prints(lane.prints.rows, sub(lane.prints.at, zero)) : []),
    ...shapes.props(parts.get(lane.props), times(zero, -1), view),
  ];
  const meshes = [
    ...lane.bodies.filter((body) => body.tack && body.name !== view.inside).map((body) => bodies.tack(body, parts.get(body.tack), shift)),
    arena.floor(lane.floor.part, ground, sub(lane.floor.at ?? lane.origin, zero)),
    arena.walls(lane, ground, shift),
  ];
  const across = (length(sub(view.target, view.eye)) * Math.max(view.box.width, view.box.height)) / view.focal;
  const look = {
    ...bridge.daylight(),
    centre: shift,
    walls: Array.from(lane.walls, (metres, at) => metres + shift[at % 2 ? 2 : 0]),
    shade: [...view.target, clamp(SHADE_SPAN * across, ...SHADE_METRES)],
  };
  const shadows = cast(solids.filter(({ kind }) => kind === "ellipsoid"), look, pixels);
  bridge.render(number, { solids, meshes, skins, view, look, shadows });
}
