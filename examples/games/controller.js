// A character controller for a file from `gambol export WHAT --clips game`. docs/games.md explains it.
import { AnimationClip, AnimationMixer, MathUtils, Matrix4, Quaternion, Vector3 } from "three";

const GAITS = ["idle", "walk", "trot", "canter", "gallop", "tetrapod", "run", "back"]; // those that a speed may choose
const IDLE = "idle-loop";
const FADE = 0.2; // seconds in which a standing pose gives way to the next clip
const EASE = 2; // how far the blend of a gait's loops may shift in a second; 1 is from usual to fast

export class Controller {
  speed = 0; // the wish, in the file's units a second; negative backs up
  steer = 0; // from 1, hard left, to -1, hard right

  /** Takes what GLTFLoader gives. `gltf.scene` is then moved through the world by the clips' root motion. */
  constructor({ scene, animations }) {
    this.object = scene;
    scene.traverse((part) => (part.frustumCulled = false));
    scene.updateMatrixWorld(true);
    const root = scene.getObjectByName("root_motion") ?? scene.getObjectByName("root");
    const mixer = (this.mixer = new AnimationMixer(scene));
    // The model's own clips have no `velocity`, and are left alone.
    const ours = animations.filter((clip) => clip.userData.velocity);
    this.clips = new Map(ours.map((clip) => [clip.name.replace(/_gambol(_\d+)?/, ""), new Clip(clip, root, mixer)]));
    this.playing = IDLE; // a clip's name; for a gait, that of its usual loop
    this.phase = 0; // from 0 to 1 through it
    this.pace = 0; // -1 is the gait's slow loop, and 1 its fast one
    this.curve = 0; // 1 is its left loop, and -1 its right one
    this.queue = [];
    this.fading = { clip: null, weight: 0 };
  }

  /** Play clips such as "jump", or "fall" and "get_up", as soon as the character has reached where they begin. */
  perform(...names) {
    if (!this.queue.length) this.queue = names.filter((name) => this.clips.has(name));
  }

  update(seconds) {
    while (seconds > 1e-9) seconds -= this.#advance(seconds);
    const blend = this.#blend();
    for (const clip of this.clips.values()) clip.action.weight = 0;
    for (const [clip, weight] of blend) {
      clip.action.time = this.phase * clip.seconds;
      clip.action.weight = weight * (1 - this.fading.weight);
    }
    if (this.fading.clip) this.fading.clip.action.weight += this.fading.weight;
    this.mixer.update(0);
  }

  /** Go on by `seconds`, or to the end of the clip if that is sooner. Returns the seconds that were used. */
  #advance(seconds) {
    // A standing character acts at once. A moving one finishes its stride, as the changes begin where the loops do.
    const clip = this.clips.get(this.playing);
    if (clip.facts.loop && !clip.facts.speed && this.#next() !== this.playing) {
      this.fading = { clip, weight: 1 };
      this.#begin(this.#next());
    }
    const stays = this.#next() === this.playing;
    this.pace = toward(this.pace, stays ? this.#wantedPace() : 0, EASE * seconds);
    this.curve = toward(this.curve, stays ? MathUtils.clamp(this.steer, -1, 1) : 0, EASE * seconds);

    const blend = this.#blend();
    const stride = blend.reduce((sum, [each, weight]) => sum + weight * each.seconds, 0);
    const end = Math.min(this.phase + seconds / stride, 1);
    const used = (end - this.phase) * stride;
    this.#travel(blend, this.phase, end);
    this.fading.weight = toward(this.fading.weight, 0, used / FADE);
    this.phase = end % 1;
    const isPlain = blend.length === 1;
    if (end === 1 && isPlain) this.#begin(this.#next());
    return used;
  }

  #begin(name) {
    if (name === this.playing && this.clips.get(name).facts.loop) return;
    if (name === this.queue[0]) this.queue.shift();
    [this.playing, this.phase, this.pace, this.curve] = [name, 0, 0, 0];
  }

  /** The clip to play after this one: the next on the way to what is queued, or else to the wanted gait. */
  #next() {
    const { facts } = this.clips.get(this.playing);
    const here = facts.loop ? (facts.speed ? this.playing : IDLE) : (facts.to ?? IDLE);
    const goal = this.queue.length ? (this.clips.get(this.queue[0]).facts.from ?? IDLE) : this.#wantedLoop();
    if (here !== goal) return this.#route(here, goal) ?? goal;
    if (this.queue.length) return this.queue[0];
    const turn = `turn_${this.steer > 0 ? "left" : "right"}-loop`;
    return here === IDLE && this.steer && this.clips.has(turn) ? turn : here;
  }

  /** The first of the fewest changes of gait that lead from one loop to another. */
  #route(from, to) {
    const reached = new Map([[from, null]]);
    for (const [loop, first] of reached) {
      for (const [name, { facts }] of this.clips) {
        if (facts.from === loop && this.clips.has(facts.to) && !reached.has(facts.to)) reached.set(facts.to, first ?? name);
      }
    }
    return reached.get(to);
  }

  #wantedLoop() {
    const loops = GAITS.map((gait) => `${gait}-loop`).filter((name) => this.clips.has(name));
    const miss = (name) => Math.abs(this.clips.get(name).facts.speed * (name === "back-loop" ? -1 : 1) - this.speed);
    return loops.reduce((best, name) => (miss(name) < miss(best) ? name : best));
  }

  #wantedPace() {
    const usual = this.clips.get(this.playing).facts.speed;
    const more = Math.abs(this.speed) - usual;
    const other = this.#variant(more > 0 ? "fast" : "slow");
    return other ? MathUtils.clamp(more / Math.abs(other.facts.speed - usual) || 0, -1, 1) : 0;
  }

  #variant(kind) {
    return this.playing.endsWith("-loop") ? this.clips.get(this.playing.replace("-loop", `_${kind}-loop`)) : undefined;
  }

  /** [clip, weight] for each clip that plays. They are all at one phase, and the weights add up to 1. */
  #blend() {
    const curve = [this.#variant(this.curve > 0 ? "left" : "right"), Math.abs(this.curve)];
    const pace = [this.#variant(this.pace > 0 ? "fast" : "slow"), Math.abs(this.pace) * (1 - curve[1])];
    const others = [curve, pace].filter(([clip, weight]) => clip && weight);
    return [[this.clips.get(this.playing), others.reduce((left, [, weight]) => left - weight, 1)], ...others];
  }

  /** Move the whole character as the blend's root bone would have moved between two phases. */
  #travel(blend, start, end) {
    const [shift, turn] = [new Vector3(), new Quaternion()];
    for (const [clip, weight] of blend) {
      const step = clip.rootAt(start).invert().multiply(clip.rootAt(end));
      shift.addScaledVector(new Vector3().setFromMatrixPosition(step), weight);
      turn.multiply(new Quaternion().slerp(new Quaternion().setFromRotationMatrix(step), weight));
    }
    this.object.position.add(shift.multiply(this.object.scale).applyQuaternion(this.object.quaternion));
    this.object.quaternion.multiply(turn).normalize();
  }
}

/** A clip that plays with its root bone still, and that says where that bone would have taken the character. */
class Clip {
  constructor(clip, root, mixer) {
    const [place, turn] = ["position", "quaternion"].map((what) => clip.tracks.find((track) => track.name === `${root.name}.${what}`));
    const others = clip.tracks.filter((track) => track !== place && track !== turn);
    this.action = mixer.clipAction(new AnimationClip(clip.name, clip.duration, others)).play();
    [this.facts, this.seconds] = [clip.userData, clip.duration];
    [this.place, this.turn, this.scale] = [place.createInterpolant(), turn.createInterpolant(), root.scale];
    [this.parent, this.unrest] = [root.parent.matrixWorld.clone(), root.matrixWorld.clone().invert()];
  }

  /** How the root bone has moved from its rest, in the file's units and axes, however the armature is turned or scaled. */
  rootAt(phase) {
    const place = new Vector3().fromArray(this.place.evaluate(phase * this.seconds));
    const turn = new Quaternion().fromArray(this.turn.evaluate(phase * this.seconds)).normalize();
    return new Matrix4().compose(place, turn, this.scale).premultiply(this.parent).multiply(this.unrest);
  }
}

function toward(value, goal, most) {
  return value + MathUtils.clamp(goal - value, -most, most);
}
