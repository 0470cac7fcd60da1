/** Gives each button marked data-action its icon, label and state. */
import { actions } from "./actions.js";
import { all, element, icon, write } from "./dom.js";
import { receive, store, update, watch } from "./store.js";

/** @param {string} name */
const button = (name) => all(`[data-action=${name}]`)[0];

for (const each of all("[data-action]")) {
  const name = String(each.dataset.action);
  const { label, keys, act } = actions[name];
  Object.assign(each, { ariaLabel: label, title: `${label} (${keys[0]})`, onclick: act });
  each.append(icon(actions[name].icon ?? name));
}

const run = element("run");
Object.assign(run, { onclick: actions.run.act, title: "Run or pause (Enter)" });

receive("status", (status) => {
  const label = status.busy ? "Pause" : "Run";
  if (run.textContent !== label) {
    run.querySelector("use")?.setAttribute("href", `icons.svg#${label.toLowerCase()}`);
    write(all("#run span")[0], label);
  }
  button("back").disabled = button("rewind").disabled = !status.can_go_back;
  for (const name of /** @type {const} */ (["undo", "redo"])) {
    const { label, keys } = actions[name];
    button(name).disabled = status[name] === null;
    button(name).title = `${label} ${status[name] ?? ""} (${keys[0]})`;
  }
});

watch("tool", (tool) => {
  for (const each of all("#tools button")) each.ariaPressed = String(each.dataset.action === tool);
});
watch("following", (following) => {
  button("follow").ariaPressed = String(following);
});
update({ tool: store.tool, following: store.following });
