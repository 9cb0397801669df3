// The live page: its link is a WebSocket to Python, which sends only those entries of a picture that have changed.
import { Camera } from "./camera.js";
import * as hud from "./hud.js";
import { start } from "./page.js";
import { parse } from "./picture.js";

const RECOVERY = 1000; // milliseconds that a graphics driver is given to start again

// The show is Python's, and waits while no page is connected. With this tab's orbit and zoom, a reload changes nothing.
const camera = new Camera(history.state ?? {});
const keepCamera = () => history.replaceState({ mode: camera.mode, hand: camera.hand }, "");
addEventListener("beforeunload", keepCamera);

const socket = new WebSocket(`ws://${location.host}/socket`);
let picture = {};
const link = {
  get ended() {
    return socket.readyState !== WebSocket.OPEN;
  },
  send(...event) {
    if (!link.ended) socket.send(JSON.stringify(event));
  },
  onlost() {
    if (link.ended) return;
    socket.onclose = null;
    socket.close();
    keepCamera();
    hud.say("Restoring the picture…");
    setTimeout(() => requestAnimationFrame(() => location.reload()), RECOVERY); // a hidden tab waits until it is seen
  },
};
socket.onopen = () => start(link, camera);
socket.onclose = () => hud.say("Gambol has ended. You can close this tab.");
socket.onmessage = ({ data }) => {
  const changes = parse(data);
  picture = { ...picture, ...changes, controls: { ...picture.controls, ...changes.controls } };
  link.onpicture(picture);
};
