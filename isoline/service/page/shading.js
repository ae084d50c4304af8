// A layer in bands of colour, and the scale that explains them.

import { colour, html } from "./dom.js";
import { indexAt, ticksOf } from "./scale.js";
import { figure, plain } from "./words.js";

const channels = (name) =>
  colour(name)
    .match(/\w\w/g)
    .map((pair) => parseInt(pair, 16));

export function rangeOf(...layers) {
  const known = layers.flat(2).filter((value) => value !== null);
  return { low: Math.min(...known), high: Math.max(...known) };
}

/** The bands lie between the isolines, where there are any. The darkest still leaves ink readable. */
export function bandsOf(layer, isolines) {
  const range = rangeOf(layer);
  const isLevel = range.high - range.low <= 1e-9 * Math.abs(range.high);
  const levels =
    isolines?.map(({ level }) => level) ??
    (isLevel ? [] : ticksOf(range, 9).filter((tick) => tick > range.low && tick < range.high));
  const blue = channels("blue");
  const colours = Array.from({ length: levels.length + 1 }, (_, band) => {
    const depth = levels.length ? 0.05 + (0.65 * band) / levels.length : 0.25;
    return blue.map((channel) => Math.round(255 + depth * (channel - 255)));
  });
  return { ...range, levels, colours };
}

export function shade(frame, grid, layer, { levels, colours }) {
  const [width, height] = [frame.width, frame.height].map((size) => Math.round(size * Math.min(devicePixelRatio, 2)));
  const image = new ImageData(width, height);
  const columns = Array.from({ length: width }, (_, x) => indexAt(grid.x, (x + 0.5) / width));
  for (let y = 0; y < height; y++) {
    const row = indexAt(grid.y, 1 - (y + 0.5) / height);
    const [below, above] = [layer[Math.floor(row)], layer[Math.ceil(row)]];
    const slice = below.map((value, column) => between(value, above[column], row % 1));
    columns.forEach((column, x) => {
      const value = between(slice[Math.floor(column)], slice[Math.ceil(column)], column % 1);
      const pixel = 4 * (y * width + x);
      image.data.set(colours[levels.findLastIndex((level) => value >= level) + 1], pixel);
      image.data[pixel + 3] = 255;
    });
  }
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  for (const side of ["left", "top", "width", "height"]) canvas.style[side] = `${frame[side]}px`;
  return canvas;
}

const between = (first, second, share) =>
  first === null || second === null ? (first ?? second) : first + share * (second - first);

export function colourScale(title, { low, levels, colours }, output) {
  const isCrowded = levels.length * Math.max(...levels.map((level) => plain(level).length)) > 32;
  const bands = colours.map((rgb, band) => {
    const isLabelled = band < levels.length && !(isCrowded && band % 2);
    const node = html("span", {}, isLabelled && html("span", {}, plain(levels[band])));
    node.style.background = `rgb(${rgb})`;
    return node;
  });
  const scale = levels.length ? html("span", { class: "bands" }, bands) : `${figure(low, output)} throughout`;
  return html("div", { class: "scale" }, html("strong", {}, title), scale);
}
