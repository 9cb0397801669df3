// The page's loop: ask for a picture, draw it, ask again. Input goes to Python as it happens.
import * as bridge from "./bridge.js";
import * as hud from "./hud.js";
import { meant } from "./keys.js";

const DEGREES_A_PIXEL = 0.3;
const PIXELS_A_NOTCH = 100, LINES_A_NOTCH = 3;
const PINCH_A_NOTCH = 12; // browsers report a pinch in per cent, and a notch zooms by this many
const RECOVERY = 1000; // milliseconds that a graphics driver is given to start again

bridge.prepare(await (await fetch("room.glsl")).text());
const socket = new WebSocket(`ws://${location.host}/socket`);
const send = (...event) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(event));
const ask = () => send("draw", innerWidth / Math.max(innerHeight, 1));
let keys = [];

socket.onopen = ask;
socket.onclose = () => hud.say("Gambol has ended. You can close this tab.");
socket.onmessage = ({ data }) => {
  const picture = JSON.parse(data);
  keys = picture.keys;
  requestAnimationFrame(() => {
    if (socket.readyState !== WebSocket.OPEN) return;
    hud.show(picture);
    try {
      bridge.show(picture);
    } catch (error) {
      hud.say(`This browser cannot draw the scene, which needs WebGL 2 (${error.message}). Try --screen window.`);
      throw error;
    }
    bridge.finished().then(ask);
  });
};

const down = new Map(); // by the key's place, as Shift may change its name before it comes up
addEventListener("keydown", (event) => {
  const key = meant(event, keys);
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

const stage = document.getElementById("glowscript");
let pointer = null;
stage.addEventListener("pointerdown", (event) => {
  stage.setPointerCapture(event.pointerId);
  pointer = event;
});
stage.addEventListener("pointermove", (event) => {
  if (pointer?.pointerId !== event.pointerId) return;
  send("orbit", (event.clientX - pointer.clientX) * DEGREES_A_PIXEL, (event.clientY - pointer.clientY) * DEGREES_A_PIXEL);
  pointer = event;
});
stage.addEventListener("lostpointercapture", () => (pointer = null));
stage.addEventListener("contextmenu", (event) => event.preventDefault());
stage.addEventListener("wheel", (event) => {
  event.preventDefault();
  const notches = -event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_A_NOTCH : LINES_A_NOTCH);
  // A pinch on a trackpad comes as Ctrl and small turns of the wheel. A real notch with Ctrl stays a notch.
  const pinch = event.ctrlKey && Math.abs(notches) < 0.5;
  send("zoom", pinch ? -event.deltaY / PINCH_A_NOTCH : notches);
}, { passive: false, capture: true });

// A browser may take the WebGL context away, as after sleep, and VPython cannot fill a new one. The show and the
// camera are Python's, and wait while no page is connected, so a fresh page goes on from the same picture.
stage.addEventListener("webglcontextlost", () => {
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.onclose = null;
  socket.close();
  hud.say("Restoring the picture…");
  setTimeout(() => requestAnimationFrame(() => location.reload()), RECOVERY); // a hidden tab waits until it is seen
}, true);
