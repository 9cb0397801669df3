// `node in_three.mjs FPS FRAMES FILE...` plays each file's first clip in three.js, and prints what it sees as JSON.
import { readFileSync } from "node:fs";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [fps, frames, ...paths] = process.argv.slice(2);

async function survey(path) {
  const { scene, animations, parser } = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
  const nodes = await parser.getDependencies("node");
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).setLoop(LoopOnce);
  action.clampWhenFinished = true;
  action.play();
  const places = Object.fromEntries(parser.json.skins.map((skin) => [skin.name, []])); // by actor, frame and joint
  for (let frame = 0; frame < frames; frame++) {
    mixer.setTime(frame / fps);
    for (const { name, joints } of parser.json.skins) {
      places[name].push(joints.map((joint) => nodes[joint].getWorldPosition(new Vector3()).toArray()));
    }
  }
  const names = [];
  scene.traverse((thing) => names.push(thing.name));
  return { places, names };
}

const seen = [];
for (const path of paths) seen.push(await survey(path));
console.log(JSON.stringify(seen));
