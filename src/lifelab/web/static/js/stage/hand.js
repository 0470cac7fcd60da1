/** The pattern in hand: from the catalogue or the clipboard, on its way to the grid. */
/** @import { Cell } from "../geometry.js" */
/** @import { Hand } from "../store.js" */
import { ask, connection } from "../connection.js";
import { element } from "../dom.js";
import { boxBetween, turnedSize } from "../geometry.js";
import { store, update, watch } from "../store.js";
import { camera } from "./camera.js";
import { canvas } from "./pen.js";

const touch = matchMedia("(hover: none)");

/**
 * @param {{name: string} | {text: string}} source
 * @param {string} name
 */
export async function take(source, name, about = "") {
  const sketch = await ask("take", source);
  const pointed = canvas.matches(":hover") && !touch.matches ? store.pointed : camera.centre;
  update({ hand: { name, about, sketch, orientation: "+0" }, selection: null, pointed });
}

/** The cells at the hand's top left and bottom right in the display, if it is centred on a cell.
 * @param {Hand} hand
 * @param {Cell} centre
 * @returns {[Cell, Cell]}
 */
function corners({ sketch, orientation }, centre) {
  const [across, down] = turnedSize(orientation, BigInt(sketch.width), BigInt(sketch.height));
  const first = camera.beyond(centre, -across / 2n, -down / 2n);
  return [first, camera.beyond(first, across - 1n, down - 1n)];
}

/**
 * @param {Hand} hand
 * @param {Cell} centre
 */
export const handBox = (hand, centre) => boxBetween(...corners(hand, centre));

/** Put the pattern down with its top left, as displayed, on a cell. @param {Cell} corner */
export const placeAt = (corner) =>
  ask("place", { corner, orientation: store.hand?.orientation, view: camera.orientation });

/**
 * @param {Hand} hand
 * @param {Cell} centre
 */
export const placeAround = (hand, centre) => placeAt(corners(hand, centre)[0]);

watch("hand", (hand) => {
  element("hand-bar").hidden = !hand;
  element("hand-name").textContent = hand && `Place: ${hand.name}`;
});
connection.addEventListener("greeted", () => update({ hand: null }));
