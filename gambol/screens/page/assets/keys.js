// Which key was meant, on a keyboard of any layout. window/layouts.py has the same rules for the window.
const NAMES = { " ": "space", ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
const US_SIGNS = { BracketLeft: "[", BracketRight: "]", Comma: ",", Period: "." };
const ANOTHER_SCRIPT = /[^\p{Script=Latin}\p{Script=Common}]/u;

// The one of the `known` names that a key press means, if any. Shortcuts stay the browser's.
export function meant(event, known) {
  const typed = NAMES[event.key] ?? event.key.toLowerCase();
  const alt = event.altKey || event.getModifierState("AltGraph");
  if (event.metaKey || (event.ctrlKey && !alt)) return undefined; // Windows may send AltGr as Ctrl and Alt
  if (alt) return typed === "[" || typed === "]" ? typed : undefined; // many layouts need Option or AltGr for these
  // A key of another script, or of the row of digits (French ones need Shift), counts as the US key in its place.
  const digit = event.code.match(/^Digit(\d)$/)?.[1], letter = event.code.match(/^Key(.)$/)?.[1].toLowerCase();
  const byPlace = ANOTHER_SCRIPT.test(typed) ? (letter ?? US_SIGNS[event.code]) : undefined;
  return [typed, digit, byPlace].find((name) => known.includes(name));
}
