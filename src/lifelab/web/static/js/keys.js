/** The keyboard, and the help sheet that lists its keys. */
import { actions } from "./actions.js";
import { element, make } from "./dom.js";
import { camera } from "./stage/camera.js";
import { move } from "./stage/selection.js";
import { store, update } from "./store.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE = 64; // pixels for a press of an arrow

/** A key as `actions` spells it. @param {KeyboardEvent} event */
function spell({ key, ctrlKey, metaKey, shiftKey }) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  const shifted = shiftKey && /^[A-Z]/.test(name); // a symbol may need Shift just to be typed
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shifted ? "Shift+" : ""}${name}`;
}

/** Whether the focus is in a field that text goes into. */
export const typing = () =>
  document.activeElement?.matches("input:not([type=checkbox], [type=radio], [type=range]), select");

/** Whether the key is the business of whatever has the focus. @param {string} key */
function spokenFor(key) {
  const focus = document.activeElement;
  if (typing() || document.querySelector("dialog[open]")) return true;
  if (key === "Ctrl+C") return Boolean(getSelection()?.toString());
  if (key.startsWith("Arrow") || key === "Home") return focus?.matches("input, [role=tab]");
  return (key === "Enter" || key === "Space") && focus?.matches("button, summary, input");
}

/**
 * @param {[number, number]} direction
 * @param {KeyboardEvent} event
 */
function arrow([across, down], { shiftKey, ctrlKey, metaKey }) {
  const box = store.selection;
  if (box && (ctrlKey || metaKey)) {
    return move(box, camera.beyond([box[0], box[1]], BigInt(across), BigInt(down)));
  }
  const pixels = camera.size * (shiftKey ? 1 : Math.ceil(STRIDE / camera.size));
  camera.pan(-across * pixels, -down * pixels);
  update({ following: false, keyboard: true, pointed: camera.centre });
}

addEventListener("keydown", (event) => {
  if (!event.key || event.defaultPrevented) return;
  const key = spell(event);
  if (key === "Escape" && typing()) return element("canvas").focus();
  if (event.altKey || spokenFor(key)) return;
  const action = Object.values(actions).find(({ keys }) => keys.includes(key));
  if (action || event.key in ARROWS) event.preventDefault();
  if (action) action.act();
  else if (event.key in ARROWS) arrow(ARROWS[event.key], event);
});

// After a click on a button, Enter and Space should run and step, not press the button again.
addEventListener("click", ({ detail, target }) => {
  const control = /** @type {Element} */ (target).closest("button, summary, input");
  if (detail && control === document.activeElement && !typing()) element("canvas").focus();
});

const rows = [
  ...Object.values(actions).map(({ label, keys }) => [label, keys[0]]),
  ["Paste a pattern", "Ctrl+V"],
  ["Place, and keep in hand", "Shift+click"],
  ["Look around", "Arrows"],
  ["… a cell at a time", "Shift+arrows"],
  ["Move the selection", "Ctrl+arrows"],
];
for (const [label, key] of rows) {
  const terms = [make("dt", {}, label), make("dd", {}, make("kbd", {}, key))];
  element("keys").append(make("div", {}, ...terms));
}
