// The map under the pointer and the keys. The cursor rests on the grid's own points, so no figure is interpolated.

import { byId, html } from "./dom.js";
import { cellAt, draw } from "./drawing.js";
import { clamp, indexAt, rounded } from "./scale.js";
import { capital, result, setting } from "./words.js";

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const FAST = 10;

const node = byId("map");
const readout = byId("readout");
let shown = null;
let drawn = null;
let cell = null;

/** `marked` is the point to mark, if any. `choose(point)` is called for a click or Enter. */
export function showMap(grid, layer, marked, choose) {
  if (grid.x.name !== shown?.grid.x.name || grid.y?.name !== shown?.grid.y?.name) cell = null;
  shown = { grid, layer, marked, choose };
  redraw();
}

export function clearMap() {
  shown = drawn = cell = null;
  for (const part of [node, readout, byId("legend")]) part.replaceChildren();
}

function redraw() {
  if (!shown || !node.clientWidth) return;
  drawn = draw(node, byId("legend"), shown.grid, shown.layer, shown.marked);
  moveTo(cell);
}

function axisValues({ column, row }) {
  const { x, y } = shown.grid;
  return [
    [x, column],
    [y, row],
  ]
    .filter(([axis]) => axis)
    .map(([axis, index]) => [axis, rounded(axis, axis.values[index])]);
}

function moveTo(next) {
  cell = next;
  drawn.cursor.setAttribute("visibility", cell ? "visible" : "hidden");
  if (!cell) return readout.replaceChildren();
  drawn.cursor.setAttribute("transform", `translate(${drawn.place(cell)})`);
  const { grid } = shown;
  const [mean, std, density, sparse] = [grid.mean, grid.std, grid.density, grid.sparse].map(
    (layer) => layer[cell.row][cell.column],
  );
  const item = (name, value) => html("span", {}, `${capital(name)} `, html("strong", {}, value), " ");
  const warning = (text) => html("span", { class: "tag unverified" }, text);
  const figures = () => [
    item(grid.output.label, result(grid.output, mean)),
    item("standard deviation", result(grid.output, std)),
    item("data density percentile", density.toFixed(0)),
    ...(sparse ? [warning("Far from any record")] : []),
  ];
  readout.replaceChildren(
    ...axisValues(cell).map(([axis, value]) => item(axis.label, setting(axis, value))),
    ...(mean === null ? [warning("Outside the model's ranges")] : figures()),
  );
}

function cellUnder({ clientX, clientY }) {
  const { left, top, width, height } = drawn.frame;
  const box = node.getBoundingClientRect();
  const [across, up] = [(clientX - box.left - left) / width, 1 - (clientY - box.top - top) / height];
  if ([across, up].some((share) => share < -0.01 || share > 1.01)) return null;
  const { x, y } = shown.grid;
  return { column: Math.round(indexAt(x, across)), row: y ? Math.round(indexAt(y, up)) : 0 };
}

function startingCell() {
  const { grid, marked } = shown;
  return marked
    ? cellAt(grid, marked)
    : { column: Math.floor(grid.mean[0].length / 2), row: Math.floor(grid.mean.length / 2) };
}

function chooseCell() {
  const place = axisValues(cell).map(([axis, value]) => [axis.name, value]);
  shown.choose({ ...Object.fromEntries(place), ...shown.grid.held });
}

const whenDrawn = (type, action) => node.addEventListener(type, (event) => drawn && action(event));

whenDrawn("pointermove", (event) => {
  // Only moves by key are spoken: a pointer would flood a screen reader.
  readout.ariaLive = "off";
  moveTo(cellUnder(event));
});
whenDrawn("pointerleave", () => node.matches(":focus") || moveTo(null));
whenDrawn("focus", () => {
  readout.ariaLive = "polite";
  moveTo(cell ?? startingCell());
});
whenDrawn("click", (event) => {
  moveTo(cellUnder(event));
  if (cell && event.detail < 2) chooseCell();
});
whenDrawn("keydown", (event) => {
  const move = MOVES[event.key];
  if (!(move || event.key === "Enter") || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  readout.ariaLive = "polite";
  const [across, up] = (move ?? [0, 0]).map((step) => step * (event.shiftKey ? FAST : 1));
  const { column, row } = cell ?? startingCell();
  const { mean } = shown.grid;
  moveTo({ column: clamp(column + across, 0, mean[0].length - 1), row: clamp(row + up, 0, mean.length - 1) });
  if (!move) chooseCell();
});
new ResizeObserver(redraw).observe(node);
