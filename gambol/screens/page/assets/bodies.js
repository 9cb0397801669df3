// Blobs and tack, carried from rest by their joints. Shapes are as in shapes.js.
import { findNeighbours } from "./melt.js";
import { add, along, cross, dot, length, read, sub, times, unit } from "./vectors.js";

const LEAST_STRETCH = 1e-3; // of a bone's length; less is only rounding, or the chord between two pictures

// The place and the axes of each joint of one member. Mixing pictures leaves axes a little short and askew.
export function frames({ places, turns, sizes }, member, shift) {
  const count = places.length / 3 / sizes.length;
  return Array.from({ length: count }, (_, joint) => {
    const row = member * count + joint;
    const x = unit(read(turns, 6 * row)), z = unit(cross(x, read(turns, 6 * row + 3)));
    return { place: add(read(places, 3 * row), shift), axes: [x, cross(z, x), z] };
  });
}

// The ellipsoids of all of a body's members. With `sides`, legs wear the colours of the footfall diagram.
export function blobs(body, part, shift, { sides, headless }) {
  const shapes = [], slots = body.palette.length / 3 / body.sizes.length;
  body.sizes.forEach((size, member) => {
    const joints = frames(body, member, shift), drawn = [];
    part.joints.forEach((joint, blob) => {
      if (headless && part.head[blob]) return;
      const { place, axes } = joints[joint], below = part.below[blob];
      let centre = read(part.centres, 3 * blob), halves = [0, 3, 6].map((at) => read(part.halves, 9 * blob + at));
      if (below >= 0) {
        const bone = read(part.offsets, 3 * below), atRest = length(bone) * size;
        const gain = length(sub(joints[below].place, place)) / atRest - 1;
        if (atRest > 0 && Math.abs(gain) > LEAST_STRETCH) [centre, halves] = stretched(centre, halves, unit(bone), gain);
      }
      const slot = part.slots[blob], leg = read(part.legs, 3 * blob);
      const own = slot < 0 ? read(part.colours, 3 * blob) : read(body.palette, 3 * (member * slots + slot));
      const carried = (vector) => times(along(axes, vector), size);
      const colour = sides && length(leg) > 0 ? leg : own;
      drawn[blob] = { kind: "ellipsoid", middle: add(place, carried(centre)), halves: halves.map(carried), colour };
    });
    if (part.melting.length) findNeighbours(drawn, part.melting);
    shapes.push(...drawn.filter(Boolean));
  });
  return shapes;
}

// A blob drawn out along its bone, so that a lengthened leg stays in one piece.
function stretched(centre, halves, bone, gain) {
  const longer = (half) => times(half, 1 + gain * dot(unit(half), bone) ** 2);
  return [add(centre, times(bone, gain * dot(bone, centre))), halves.map(longer)];
}

// The saddle and bridle, as a mesh for bridge.js.
export function tack(body, part, shift) {
  const joints = frames(body, 0, shift);
  function vertex(row) {
    const { place, axes } = joints[part.joints[row]];
    const [rest, normal, colour] = [part.vertices, part.normals, part.colours].map((values) => read(values, 3 * row));
    return { place: add(place, along(axes, rest)), normal: along(axes, normal), colour };
  }
  return { surface: "tack", triangles: part.triangles, count: part.joints.length, vertex };
}
