/** The grid's topology, boundary and size, and the rule. */
import { ask } from "../connection.js";
import { element, field, make, onSubmit, reflect } from "../dom.js";
import { receive, store } from "../store.js";
import { showGluing } from "./gluing.js";

const MARGIN = 16; // cells
const MOST_GROWN = 4096; // cells a side; a larger grid has to be asked for

/** The surface that the fields last showed. */
let shown = "";

/** The plane has no size to keep, so the grid that follows it grows to hold the live cells. */
async function sizeForCells() {
  const { box } = await ask("extent");
  const [across, down] = (box?.slice(2) ?? [0, 0]).map(Number);
  const square = field("topology").value === "sphere";
  const needs = { width: square ? Math.max(across, down) : across, height: down };
  for (const [id, cells] of Object.entries(needs)) {
    const roomy = Math.min(cells + 2 * MARGIN, MOST_GROWN);
    field(id).value = String(Math.max(Number(field(id).value), roomy));
  }
}

async function resurface() {
  if (!store.status?.surface) await sizeForCells();
  const [topology, boundary, width] = ["topology", "boundary", "width"].map((f) => field(f).value);
  const height = topology === "sphere" ? width : field("height").value;
  try {
    await ask("resurface", { topology, boundary, width, height });
  } finally {
    shown = ""; // refused or not, the fields go back to the truth
  }
}

field("topology").onchange = field("boundary").onchange = resurface;
onSubmit("size", resurface);
onSubmit("rules", () => {
  delete field("rule").dataset.shown;
  return ask("rule", { text: field("rule").value });
});

receive("library", ({ rules }) => {
  for (const [value, label] of Object.entries(rules)) {
    element("rule-names").append(make("option", { value, label }));
  }
});

receive("status", ({ surface, rule }) => {
  reflect(field("rule"), rule);
  if (shown === JSON.stringify(surface)) return;
  shown = JSON.stringify(surface);
  field("topology").value = surface?.topology ?? "plane";
  field("boundary").value = surface?.boundary ?? "spin";
  element("boundary-choice").hidden = !surface?.boundary;
  element("size").hidden = !surface;
  field("height").disabled = surface?.topology === "sphere";
  if (surface) {
    field("width").value = String(surface.width);
    field("height").value = String(surface.height);
  }
  showGluing(surface);
});
