// The page's loop: ask a link for a picture, draw it, ask again. Keys and controls go to the link as they happen.
//
// A link has `send(...event)`, and answers each `send("draw")` by calling the `onpicture` that it is given here.
// If it has `onlost`, that is called when the browser takes WebGL away, as after sleep: VPython cannot fill a new context.
import * as bridge from "./bridge.js";
import * as callouts from "./callouts.js";
import { Camera } from "./camera.js";
import * as gestures from "./gestures.js";
import * as hud from "./hud.js";
import { meant } from "./keys.js";
import * as scene from "./scene.js";
import { decode } from "./skins.js";

// What is on the page now: its picture and each lane's view; and the way to send an event as a control does.
export const shown = { picture: null, views: [], send: null };

export function start(link, camera = new Camera()) {
  const stage = document.getElementById("glowscript");
  function send(...event) {
    if (event[0] === "act" && event[1] === "camera") camera.reset(); // even if it is the same camera again
    link.send(...event);
  }
  shown.send = send;
  bridge.prepare();
  hud.connect(send);
  listenToKeys(send);
  gestures.listen(stage, camera, (x, y) => {
    const lane = shown.views.findIndex(({ region }) => x < region.x + region.width && y < region.y + region.height);
    if (shown.views.length > 1 && lane >= 0) send("act", "lane", lane);
  });
  stage.addEventListener("webglcontextlost", () => link.onlost?.(), true);

  link.onpicture = async (picture) => {
    await decode(picture.stock?.parts ?? {});
    requestAnimationFrame((now) => {
      if (link.ended) return;
      try {
        show(picture, camera, now / 1000);
      } catch (error) {
        hud.say(`This browser cannot draw the scene, which needs WebGL 2 (${error.message}). Try --screen window.`);
        throw error;
      }
      bridge.finished().then(() => link.send("draw"));
    });
  };
  link.send("draw");
}

let before = { now: 0, shape: "", state: "" };

function show(picture, camera, now) {
  if (picture.stock && picture.stock !== shown.picture?.stock) scene.stockUp(picture.stock);
  const page = { width: Math.max(innerWidth, 1), height: Math.max(innerHeight, 1) };
  const fit = (elapsed) => camera.views(picture, hud.free(), page, elapsed, scene.heightAt);
  const shape = JSON.stringify([page, devicePixelRatio, picture.lanes.map((lane) => lane.name)]);
  if (shape !== before.shape) {
    hud.show(picture, fit(0).map((view) => view.box)); // only now is it known how much the panels cover
    camera.cut();
  }
  const views = fit(now - before.now), state = JSON.stringify([shape, views]);
  hud.show(picture, views.map((view) => view.box));
  if (picture.lanes !== shown.picture?.lanes || state !== before.state) {
    scene.draw(picture.lanes, views);
    callouts.show(picture.lanes, views);
  }
  Object.assign(shown, { picture, views });
  before = { now, shape, state };
}

function listenToKeys(send) {
  const down = new Map(); // by the key's place, as Shift may change its name before it comes up
  addEventListener("keydown", (event) => {
    const key = meant(event, shown.picture?.keys ?? []);
    if (!key) return;
    event.preventDefault();
    down.set(event.code, key);
    send("press", key, event.repeat);
  }, true);
  addEventListener("keyup", (event) => {
    if (down.has(event.code)) send("release", down.get(event.code));
    down.delete(event.code);
  }, true);
  addEventListener("blur", () => send("blur"));
}
