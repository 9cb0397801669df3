// `node play_game.mjs FILE SCRIPT` drives the example's controller at 60 frames a second, and prints each frame as JSON.
// SCRIPT is JSON: {bones: [name, ...], steps: [{seconds, speed, steer, perform}, ...]}.
import { readFileSync } from "node:fs";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// The example has no three.js of its own until a user installs it, so it is given ours.
const source = readFileSync(new URL("../../examples/games/controller.js", import.meta.url), "utf-8");
const linked = source.replace('from "three"', `from ${JSON.stringify(import.meta.resolve("three"))}`);
const { Controller } = await import(`data:text/javascript,${encodeURIComponent(linked)}`);

const [path, script] = process.argv.slice(2);
const { bones, steps } = JSON.parse(script);
const noPictures = () => ({ name: "no_pictures", loadTexture: async () => null }); // Node.js cannot decode them
const gltf = await new GLTFLoader().register(noPictures).parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const character = new Controller(gltf);
const frames = steps.map(({ seconds, speed = 0, steer = 0, perform = [] }) => {
  Object.assign(character, { speed, steer }).perform(...perform);
  return Array.from({ length: seconds * 60 }, () => {
    character.update(1 / 60);
    const places = bones.map((name) => gltf.scene.getObjectByName(name).getWorldPosition(new Vector3()).toArray());
    const ahead = gltf.scene.getWorldDirection(new Vector3());
    return { clip: character.playing, at: gltf.scene.position.toArray(), heading: Math.atan2(ahead.x, ahead.z), places };
  });
});
console.log(JSON.stringify(frames));
