/** A tab for each panel. Choosing the open one puts it away. */
import { all, element, icon, make } from "../dom.js";

const phone = matchMedia("(width < 760px)");
const panels = all("[role=tabpanel]");
const tabs = panels.map((panel) => {
  const onclick = () => open(panel.hidden ? panel.id : "");
  const picture = icon(String(panel.dataset.icon));
  const tab = make("button", { role: "tab", onclick }, picture, String(panel.ariaLabel));
  tab.setAttribute("aria-controls", panel.id);
  return tab;
});

/** @param {string} id */
function open(id) {
  sessionStorage.setItem("panel", id);
  element("panel").hidden = !id;
  panels.forEach((panel, index) => {
    panel.hidden = panel.id !== id;
    tabs[index].ariaSelected = String(panel.id === id);
  });
}

/** On a phone, get out of the way of something that has been set up to watch. */
export function makeRoom() {
  if (phone.matches) open("");
}

element("tabs").append(...tabs);
element("tabs").onkeydown = (event) => {
  const by = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
  const index = tabs.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  if (by) tabs.at((index + by) % tabs.length)?.focus();
};
open(sessionStorage.getItem("panel") ?? (innerWidth < 1000 ? "" : "gallery"));
