// What a notebook holds of a lesson: the page, packed. It runs only while it is on the screen, since a browser allows
// a tab about sixteen WebGL contexts, and so that a long notebook costs no more than the cells in sight.
import { unpacked } from "./packed.js";

const DELAY = 200; // milliseconds in sight before it starts, so that scrolling past starts nothing
let frame = null, left = {}, waiting;

async function play() {
  const made = (frame = Object.assign(document.createElement("iframe"), { name: JSON.stringify(left), title: document.title }));
  made.srcdoc = await (await unpacked("page")).text();
  if (frame === made) document.body.append(made);
}

addEventListener("message", ({ source, data }) => source === frame?.contentWindow && (left = data));
new IntersectionObserver((changes) => {
  clearTimeout(waiting);
  frame?.remove();
  frame = null;
  if (changes.at(-1).isIntersecting) waiting = setTimeout(play, DELAY);
}).observe(document.body);
