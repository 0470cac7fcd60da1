/** The words beside the cells: the universe's caption, the colour key and the explanation. */
import { connection, send } from "../connection.js";
import { element, make, write } from "../dom.js";
import { brief } from "../numbers.js";
import { receive, store, watch } from "../store.js";

receive("status", ({ name, comments }) => {
  element("caption").hidden = !name && !comments;
  write(element("name"), name || "About this pattern");
  write(element("comments"), comments);
});

let keyShown = "";

function showKey() {
  const { frame, library, theme } = store;
  const layer = frame?.status.settings.layer;
  if (!frame || !library || keyShown === frame.colours + layer + theme) return;
  keyShown = frame.colours + layer + theme;
  const { live, born, dying, heat } = library.palettes[theme];
  const rows = {
    density: [],
    transitions: Object.entries({ surviving: live, born, dying }),
    heat: library.bands.map((band, index) => [band, heat[index]]),
  }[frame.colours];
  const items = rows.map(([label, colour]) => {
    const swatch = make("i");
    swatch.style.background = colour;
    return make("li", {}, swatch, make("span", {}, label));
  });
  const advice = make("li", {}, "Zoom in to see more than the density of live cells");
  element("key").replaceChildren(...(items.length ? items : [advice]));
  element("key").hidden = layer === "cells";
}

watch("frame", showKey);
watch("theme", showKey);

let probed = "";

function probe() {
  const point = store.tool === "explain" ? store.pointed : null;
  if (probed !== String(point)) send("point", { point });
  probed = String(point);
}

watch("pointed", probe);
watch("tool", probe);
connection.addEventListener("greeted", () => {
  probed = "";
  probe();
});

function explain() {
  element("explanation").hidden = store.tool !== "explain";
  if (store.tool !== "explain") return;
  const explanation = store.frame?.explanation;
  const squares = (explanation?.around ?? Array(9).fill({ counts: true })).map(({ live, counts }) =>
    make("i", { className: `${live ? "live" : ""} ${counts ? "" : "ignored"}` }),
  );
  element("neighbours").replaceChildren(...squares);
  write(element("verdict"), explanation?.verdict ?? "Explain");
  write(element("reason"), explanation?.reason ?? "Point at a cell to see what decides its fate.");
  const cell = explanation?.cell.map(brief).join(", ");
  write(element("explained-cell"), cell ? `Grid cell (${cell})` : "");
}

watch("frame", explain);
watch("tool", explain);
