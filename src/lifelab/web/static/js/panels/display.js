/** The display's size, scale, offset and orientation: typed, or following the pointer. */
import { ask } from "../connection.js";
import { element, field, make, reflect } from "../dom.js";
import { Refusal } from "../messages.js";
import { bitLength, parseWhole } from "../numbers.js";
import { camera } from "../stage/camera.js";
import { fixedSize, resize } from "../stage/view.js";
import { receive, update } from "../store.js";

const stage = element("stage");

/** Pixels to cells: `8:1`, `1:64`, or `1.5:2^40` when the digits are many. */
function describeScale() {
  const { size, zoom } = camera;
  const round = (/** @type {number} */ n) => Number(n.toFixed(2));
  if (zoom > 20) return `${round(size)}:2^${zoom}`;
  return zoom ? `1:${round(2 ** zoom / size)}` : `${round(size)}:1`;
}

function show() {
  const [[columns, rows], [x, y]] = [camera.extent, camera.corner];
  const values = { columns, rows, left: x, "top-row": y, scale: describeScale() };
  for (const [id, value] of Object.entries(values)) reflect(field(id), String(value));
  field("orientation").value = camera.orientation;
  field("fill").checked = !fixedSize;
}

/** A number of cells as so many squares of side 2^zoom.
 * @param {bigint} cells
 * @param {number} zoom
 */
const squares = (cells, zoom) =>
  Number(cells >> BigInt(Math.max(0, zoom - 20))) / 2 ** Math.min(zoom, 20);

/** Show exactly so many cells, at a smaller scale if the stage has no room. @param {bigint[]} cells */
function setExtent(cells) {
  if (cells.some((count) => count < 1n)) throw new Refusal("the display needs at least one cell");
  const corner = camera.corner;
  const zoom = Math.max(camera.zoom, bitLength(cells[0] | cells[1]) - 32);
  const [across, down] = cells.map((count) => squares(count, zoom));
  const room = Math.min(stage.clientWidth / across, stage.clientHeight / down);
  if (room < camera.size || zoom > camera.zoom) {
    camera.rescale(room >= 2 ? Math.floor(room) : room, zoom);
  }
  resize(cells.map((count) => squares(count, camera.zoom) * camera.size));
  camera.moveTo(corner);
}

/** @param {string} text */
function setScale(text) {
  const [pixels, cells = "1"] = text.split(":");
  const many = /[e^]/.test(cells) ? parseWhole(cells) : null;
  const zoom = many ? bitLength(many) : 0;
  const size = Number(pixels) / (many ? squares(many, zoom) : Number(cells));
  if (!(size > 0 && size < Infinity)) {
    throw new Refusal(`"${text.slice(0, 40)}" is not a scale; write it like 8:1 or 1:64`);
  }
  const [corner, extent] = [camera.corner, camera.extent];
  camera.rescale(size, zoom);
  if (fixedSize) resize(extent.map((count) => squares(count, camera.zoom) * camera.size));
  camera.moveTo(corner);
}

/** Act on a change to any of some fields, then show what is true.
 * @param {string[]} ids
 * @param {(...values: string[]) => void} act
 */
function onChange(ids, act) {
  for (const id of ids) {
    field(id).onchange = () => {
      try {
        update({ following: false });
        act(...ids.map((each) => field(each).value));
      } finally {
        delete field(id).dataset.shown;
        show();
      }
    };
  }
}

onChange(["columns", "rows"], (...sides) => setExtent(sides.map(parseWhole)));
onChange(["left", "top-row"], (x, y) => camera.moveTo([parseWhole(x), parseWhole(y)]));
onChange(["scale"], setScale);
onChange(["orientation"], (code) => camera.orient(code));
onChange(["fill"], () => resize(field("fill").checked ? null : [camera.width, camera.height]));

element("simplify").onclick = async () => {
  const { x, y, orientation } = await ask("simplify");
  camera.reinterpret([BigInt(x), BigInt(y)], orientation);
};

receive("library", ({ orientations }) => {
  for (const [value, name] of Object.entries(orientations)) {
    element("orientation").append(make("option", { value }, `${name} (${value})`));
  }
  show();
});
camera.addEventListener("move", show);
