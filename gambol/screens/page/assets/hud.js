// All that lies over the scene: the lanes' cards and names, the bar, the help and messages. page.css lays it out.
import { bar } from "./bar.js";
import { cards } from "./cards.js";
import { element, fill, repeat, reveal, write } from "./dom.js";
import { moveFocus } from "./keys.js";

// The help's lines for what only a page has. The rest come from the table of keys.
const PAGE_HELP = [
  { caps: ["drag"], does: "orbit" },
  { caps: ["wheel", "pinch"], does: "zoom" },
  { caps: ["Enter"], does: "go to the controls; Esc leaves" },
];

let link = () => {};
const send = (...event) => link(...event);

const [readoutPanel, showReadout] = cards(send);
const [barPanel, showControls] = bar(send);
const tags = element("div", { id: "tags", "aria-hidden": true }), showTags = repeat(tags, tag);
const busy = element("div", { id: "busy", class: "panel", role: "status", hidden: "" });
const caption = element("div", { id: "caption", class: "panel", hidden: "" });
const notice = element("div", { id: "notice", class: "panel", role: "alert", hidden: "" });
const wayIn = element("div", { id: "way-in", class: "panel", role: "status", hidden: "" }, "Tab picks the next actor. Enter goes to the controls.");
const scale = element("div", { id: "scale", class: "panel", hidden: "" });
const space = element("div", { id: "free" }, scale, element("div", { id: "banners" }, caption, busy, notice, wayIn));
const helpLines = element("dl", { tabindex: 0, "aria-label": "Keys" });
const close = element("button", { type: "button", "aria-label": "Close" }, "Close");
const help = element("section", { id: "help", class: "panel", "aria-label": "Help", hidden: "" },
  element("header", {}, element("h2", {}, "Keys and gestures"), close),
  helpLines,
);
const hud = element("main", { id: "hud" }, tags, space, readoutPanel, barPanel, help);
document.body.append(hud);

close.onclick = () => send("act", "help", 0);
new ResizeObserver(() => hud.style.setProperty("--bar", `${barPanel.offsetHeight}px`)).observe(barPanel);
moveFocus(hud, wayIn);

// `sender(...event)` is told of every control that is used.
export function connect(sender) {
  link = sender;
}

// The rectangle that no panel covers, in CSS pixels.
export function free() {
  const { x, y, width, height } = space.getBoundingClientRect();
  return { x, y, width, height };
}

// Write a message over everything, or with "" take it away.
export function say(text) {
  write(document.getElementById("message"), text);
}

// `boxes` are the lanes' rectangles on the screen.
export function show({ readout, controls, view }, boxes = []) {
  say("");
  const title = `${readout.title} · Gambol`;
  if (document.title !== title) document.title = title;
  showReadout(readout);
  showControls(controls);
  showTags(boxes.length > 1 ? readout.lanes.map((lane, number) => ({ ...lane, ...boxes[number] })) : []);
  write(scale, boxes.length > 1 && view.size === "equal" ? "equal size, not to scale" : "");
  write(caption, readout.caption);
  write(busy, readout.busy);
  write(notice, readout.notice);
  reveal(help, readout.help.length);
  fill(helpLines, readout.help.length ? [...PAGE_HELP, ...readout.help] : [], (rows) => rows.map(helpLine));
}

// A lane's name, at the top of its box.
function tag() {
  const name = element("span"), whole = element("div", {}, name);
  return [whole, (lane) => {
    write(name, lane.name);
    whole.classList.toggle("selected", lane.selected);
    Object.assign(whole.style, { left: `${lane.x}px`, top: `${lane.y}px`, width: `${lane.width}px` });
  }];
}

function helpLine({ caps, does }) {
  return element("div", {}, element("dt", {}, ...caps.map((cap) => element("kbd", {}, cap))), element("dd", {}, does));
}
