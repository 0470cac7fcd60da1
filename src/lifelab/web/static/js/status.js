/** The status bar, and the word on why a run stopped. */
import { element, write } from "./dom.js";
import { brief } from "./numbers.js";
import { receive } from "./store.js";

/** @param {string[]} point */
const pair = (point) => `(${point.map(brief).join(", ")})`;

receive("status", (status) => {
  const { toggled, stopped, summary, name } = status;
  for (const id of /** @type {const} */ (["generation", "population", "togglings"])) {
    write(element(id), brief(status[id]));
    element(id).title = String(status[id]); // every digit
  }
  const where = toggled && `display ${pair(toggled.display)}, grid ${pair(toggled.grid)}`;
  write(element("toggled"), where ?? "none");
  write(element("summary"), summary);
  write(element("stopped"), stopped);
  element("stopped").hidden = !stopped;
  const title = name ? `${name} – Lifelab` : "Lifelab";
  if (document.title !== title) document.title = title;
});
