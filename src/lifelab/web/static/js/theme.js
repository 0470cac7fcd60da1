/** Light or dark: the system's choice, until the user makes one. */
import { store, update } from "./store.js";

const system = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  const theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
  document.documentElement.dataset.theme = theme;
  update({ theme });
}

export function switchTheme() {
  localStorage.setItem("theme", store.theme === "dark" ? "light" : "dark");
  apply();
}

system.onchange = apply;
apply();
