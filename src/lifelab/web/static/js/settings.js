/** Ties each control marked data-setting, and the speed sliders, to the server's settings. */
/** @import { Settings } from "./protocol.js" */
import { ask } from "./connection.js";
import { all, reflect, write } from "./dom.js";
import { counted } from "./numbers.js";
import { receive, store } from "./store.js";

/** Steps a second; null is flat out. */
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 250, 1000, 5000, null];
const controls = all("[data-setting]");
const sliders = all(".speed input");

/** While changes are on their way, frames still tell of the old values. */
let pending = 0;

/** @param {Partial<Settings>} changes */
export async function change(changes) {
  pending++;
  try {
    await ask("set", { changes });
  } finally {
    pending--;
  }
}

/** @param {number} notches */
export function changeSpeed(notches) {
  const notch = Number(sliders[0].value) + notches;
  if (notch in SPEEDS) change({ speed: SPEEDS[notch] });
}

/** @param {number} by */
export const changeExponent = (by) =>
  change({ exponent: Math.max(0, (store.status?.settings.exponent ?? 0) + by) });

/** @param {number | null} speed */
function describe(speed) {
  if (speed === null) return "Flat out";
  return speed >= 1 ? `${counted(speed, "step")}/s` : `1 step in ${1 / speed} s`;
}

for (const control of controls) {
  control.onchange = () => {
    delete control.dataset.shown; // if the value is refused, the true one comes back
    const value = control.type === "checkbox" ? control.checked : control.value;
    return change({ [String(control.dataset.setting)]: value });
  };
}

for (const slider of sliders) {
  slider.max = String(SPEEDS.length - 1);
  slider.oninput = () => change({ speed: SPEEDS[Number(slider.value)] });
}

receive("status", ({ settings }) => {
  for (const output of all(".speed output")) write(output, describe(settings.speed));
  if (pending) return;
  for (const slider of sliders) {
    reflect(slider, String(SPEEDS.indexOf(settings.speed)));
    slider.ariaValueText = describe(settings.speed);
  }
  for (const control of controls) {
    const value = settings[/** @type {keyof Settings} */ (control.dataset.setting)];
    if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.type === "radio") control.checked = control.value === value;
    else reflect(control, String(value));
  }
});
