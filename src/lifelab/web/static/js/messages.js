/** Passing messages to the user. Whatever is thrown and not caught becomes one. */
import { element, make } from "./dom.js";

const SECONDS = 7;

/** @param {string} text */
export function tell(text, kind = "notice") {
  const toast = make("p", { className: `toast ${kind}` }, text[0].toUpperCase() + text.slice(1));
  const others = [...element("toasts").children].filter((t) => t.textContent !== toast.textContent);
  element("toasts").replaceChildren(...others.slice(-2), toast);
  setTimeout(() => toast.remove(), SECONDS * 1000);
}

/** The server, or the page itself, will not do what was asked. */
export class Refusal extends Error {}

/**
 * @param {Event} event
 * @param {Error} error
 */
function report(event, error) {
  if (error instanceof Refusal) event.preventDefault();
  if (error?.message) tell(error.message, "error");
}

addEventListener("unhandledrejection", (event) => report(event, event.reason));
addEventListener("error", (event) => report(event, event.error));
