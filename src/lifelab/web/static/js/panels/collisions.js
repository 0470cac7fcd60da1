/** Tables of glider collisions. A click on an entry sets it up to watch. */
import { ask } from "../connection.js";
import { element, field, make, onSubmit } from "../dom.js";
import { receive } from "../store.js";
import { setUp } from "./gallery.js";

/**
 * @typedef {{short: string, story: string, setup: object}} Collision
 * @typedef {{title: string, corner: string, columns: number[],
 *   rows: [number, (Collision | null)[]][]}} Table
 */

/** @param {Collision | null} collision */
function cell(collision) {
  if (!collision) return make("td");
  const { short, story, setup } = collision;
  const onclick = () => setUp("collision", setup);
  const className = short === "miss" ? "miss" : "";
  return make("td", {}, make("button", { className, title: story, onclick }, short));
}

/** @param {Table} table */
function show({ title, corner, columns, rows }) {
  const heading = (/** @type {string | number} */ text) => make("th", {}, String(text));
  const lines = [
    make("tr", {}, ...[corner, ...columns].map(heading)),
    ...rows.map(([label, entries]) => make("tr", {}, heading(label), ...entries.map(cell))),
  ];
  return [
    make("strong", {}, title),
    make("div", { className: "table" }, make("table", {}, ...lines)),
  ];
}

onSubmit("collide", async () => {
  element("collisions").replaceChildren(make("p", { className: "hint" }, "Working…"));
  /** @type {{tables: Table[], key: string[]} | null} */
  let found = null;
  try {
    found = await ask("collisions", { target: field("obstacle").value });
  } finally {
    const key = found?.key.map((line) => make("p", { className: "hint" }, line)) ?? [];
    element("collisions").replaceChildren(...(found?.tables.flatMap(show) ?? []), ...key);
  }
});

receive("library", ({ patterns }) => {
  const obstacles = patterns.filter(({ kind }) => /still|oscillator/.test(kind));
  element("obstacle").append(
    make("option", { value: "crossing" }, "A glider, crossing"),
    make("option", { value: "head-on" }, "A glider, head-on"),
    ...obstacles.map(({ id, name }) => make("option", { value: id }, name)),
  );
});
