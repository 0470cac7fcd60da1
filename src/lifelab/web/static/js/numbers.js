/** Whole numbers of any size, to and from text. */
import { Refusal } from "./messages.js";

const MOST_DIGITS = 30000;

/** `1,234`, or `1.07e+301` when the digits would not fit a line.
 * @param {bigint | string | number} number
 */
export function brief(number) {
  const text = String(number);
  const [sign, digits] = text.startsWith("-") ? ["-", text.slice(1)] : ["", text];
  if (digits.length <= 21) return BigInt(text).toLocaleString("en");
  const [rounded, carry] = Number(`${digits[0]}.${digits.slice(1, 15)}`)
    .toExponential(2)
    .split("e");
  return `${sign}${rounded}e+${digits.length - 1 + Number(carry)}`;
}

/**
 * @param {bigint | string | number} number
 * @param {string} noun
 */
export const counted = (number, noun) =>
  `${brief(number)} ${noun}${String(number) === "1" ? "" : "s"}`;

/** From `-1,000`, `1e9` or `2^40`. @param {string} text */
export function parseWhole(text) {
  const match = /^([-+]?)(\d+)(?:([e^])(\d+))?$/.exec(text.trim().replace(/,(?=\d{3})/g, ""));
  if (!match) {
    throw new Refusal(`"${text.slice(0, 40)}" is not a whole number such as -20, 1e9 or 2^40`);
  }
  const [, sign, digits, form, power = "0"] = match;
  const [factor, base] = form === "^" ? ["1", digits] : [digits, "10"];
  if (factor.length + Math.log10(Number(base)) * Number(power) > MOST_DIGITS) {
    throw new Refusal(`a number may have at most ${brief(MOST_DIGITS)} digits`);
  }
  return BigInt(sign + factor) * BigInt(base) ** BigInt(power);
}

/** @param {bigint} number */
export const bitLength = (number) => number.toString(2).length;
