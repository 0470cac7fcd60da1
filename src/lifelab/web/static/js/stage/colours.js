/** From a frame's bytes to a coloured picture, with a pixel for each square of cells. */
/** @import { Frame, Palette } from "../protocol.js" */

const FAINTEST = 0.4; // so that a lone cell shows among a million dead ones

/** @param {string} colour */
const channels = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

/** The red, green and blue that each byte stands for.
 * @param {Frame["colours"]} meaning
 * @param {Palette} palette
 */
function table(meaning, { dead, live, born, dying, heat }) {
  if (meaning === "heat") return [...heat, live].map(channels);
  if (meaning === "transitions") return [dead, live, born, dying].map(channels);
  const [from, to] = [dead, live].map(channels);
  return Array.from({ length: 256 }, (_, density) => {
    const share = density && FAINTEST + (1 - FAINTEST) * Math.sqrt(density / 255);
    return from.map((start, channel) => start + (to[channel] - start) * share);
  });
}

const canvas = document.createElement("canvas");
let image = new ImageData(1, 1);

/**
 * @param {Frame & {pixels: Uint8Array}} frame
 * @param {Palette} palette
 */
export function colour({ width, height, pixels, colours }, palette) {
  if (image.width !== width || image.height !== height) image = new ImageData(width, height);
  const bytes = Uint8Array.from(table(colours, palette).flatMap((rgb) => [...rgb, 255]));
  const words = new Uint32Array(bytes.buffer);
  const target = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) target[i] = words[pixels[i]];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
