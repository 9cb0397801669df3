// The entry of a lesson in a notebook's cell. frame.js, in the page around this one, starts and stops it.
import { Camera } from "./camera.js";
import { linked } from "./link.js";
import { open } from "./opening.js";
import { start } from "./page.js";
import { Playback } from "./playback.js";

const lesson = await open(), [recording] = lesson.recordings;
const left = JSON.parse(window.name || "{}"); // how it was when it last went off the screen
const playback = new Playback(recording, lesson.store), camera = new Camera(left.camera);
if (left.playback) playback.resume(left.playback);
else if (recording.paused) playback.act("pause");

// The wheel and a finger scroll the notebook, until the picture is clicked and for as long as the pointer stays on it.
let isHeld = false;
addEventListener("pointerdown", () => (isHeld = true) && focus(), true);
document.documentElement.addEventListener("pointerleave", () => (isHeld = false));
addEventListener("wheel", (event) => isHeld || event.ctrlKey || event.stopPropagation(), true);
document.getElementById("glowscript").style.touchAction = "pan-y";

// The keys come here only after a click. Esc, when it has nothing to close, gives them back.
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || document.querySelector(":popover-open, #help:not([hidden]), #hud :focus")) return;
  isHeld = false;
  parent.parent.focus();
}, true);

const link = linked(playback, lesson.stock), send = link.send;
link.send = (...event) => {
  send(...event);
  parent.postMessage({ playback: playback.place(), camera: { mode: camera.mode, hand: camera.hand } }, "*");
};
start(link, camera);
