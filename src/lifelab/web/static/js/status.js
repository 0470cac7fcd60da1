/** The status bar, and the word on why a run stopped. */
/** @import { Status } from "./protocol.js" */
import { element, write } from "./dom.js";
import { brief } from "./numbers.js";
import { receive } from "./store.js";

/**
 * @param {Status["toggled"]} toggled
 * @param {(number: string) => string} spell
 */
function where(toggled, spell) {
  if (!toggled) return "none";
  const [display, grid] = [toggled.display, toggled.grid].map((at) => at.map(spell).join(", "));
  return `display (${display}), grid (${grid})`;
}

receive("status", (status) => {
  const { toggled, stopped, summary, name } = status;
  for (const id of /** @type {const} */ (["generation", "population", "togglings"])) {
    write(element(id), brief(status[id]));
    element(id).title = String(status[id]); // every digit
  }
  write(element("toggled"), where(toggled, brief));
  element("toggled").title = where(toggled, String);
  write(element("summary"), summary);
  write(element("stopped"), stopped);
  element("stopped").hidden = !stopped;
  const title = name ? `${name} – Lifelab` : "Lifelab";
  if (document.title !== title) document.title = title;
});
