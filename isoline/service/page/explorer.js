// Which map is shown: its output, layer, axes and fixed inputs, and the point marked on it.

import { pause } from "./api.js";
import { explain } from "./chat.js";
import { byId, items, options } from "./dom.js";
import { fetchGrid, named } from "./grids.js";
import { clearMap, showMap } from "./map.js";
import { recall, remember } from "./memory.js";
import { isCategory } from "./scale.js";
import { control } from "./sliders.js";
import { Status } from "./status.js";
import { titleOf } from "./words.js";

// A slider that is still moving asks for nothing.
const SETTLING_MILLISECONDS = 120;
const PICKERS = { output: byId("output"), layer: byId("layer"), x: byId("across"), y: byId("up") };

const status = new Status(byId("map-status"));
let model = null;
let view = null;
let grid = null;

const typicalCase = () => Object.fromEntries(model.inputs.map(({ name, typical }) => [name, typical]));
const optionsOf = (variables) =>
  options(
    variables.map(({ name }) => name),
    variables.map(titleOf),
  );

export function openExplorer(opened) {
  model = opened;
  // A name can pass to a model with other variables, which the remembered view would not fit.
  const variables = JSON.stringify([model.inputs, model.outputs.map(({ name }) => name)]);
  view = recall(`view ${model.name}`);
  if (view?.variables !== variables) view = { variables, ...firstView() };
  grid = null;
  clearMap();
  PICKERS.output.replaceChildren(...optionsOf(model.outputs));
  PICKERS.x.replaceChildren(...optionsOf(model.inputs));
  PICKERS.y.replaceChildren(...optionsOf(model.inputs), ...options([""], ["None: a curve"]));
  showControls();
  refresh();
}

/** Where there are two numeric inputs, the service chooses the strongest. */
function firstView() {
  const numeric = model.inputs.filter((input) => !isCategory(input));
  const [x, y] = numeric.length >= 2 ? [] : [...numeric, ...model.inputs.filter(isCategory)];
  return { output: model.outputs[0].name, layer: "mean", x: x?.name ?? "", y: y?.name ?? "", values: typicalCase() };
}

function showControls() {
  for (const [key, picker] of Object.entries(PICKERS)) picker.value = view[key];
  PICKERS.y.disabled = model.inputs.length < 2 || !view.x;
  const held = view.x ? model.inputs.filter(({ name }) => name !== view.x && name !== view.y) : [];
  const change = (name) => (value) => {
    view.values[name] = value;
    refresh();
  };
  byId("held").replaceChildren(...held.map((input) => control(input, view.values[input.name], change(input.name))));
  byId("held-field").hidden = !held.length;
}

function refresh() {
  status.during("Computing the map…", async (signal) => {
    if (grid) await pause(SETTLING_MILLISECONDS, signal);
    grid = await fetchGrid(model, view.x ? view : { ...view, values: {} }, signal);
    if (!view.x) {
      Object.assign(view, { x: grid.x.name, y: grid.y.name });
      showControls();
    }
    byId("map-notes").replaceChildren(...items(grid.notes));
    show();
  });
}

/** The mark is shown only on a map that passes through its point. */
function show() {
  remember(`view ${model.name}`, view);
  if (!grid) return;
  const { marked } = view;
  const isOnMap = marked && Object.entries(grid.held).every(([name, value]) => marked[name] === value);
  showMap(grid, view.layer, isOnMap ? marked : null, choose);
}

function choose(point) {
  const axes = [grid.x, grid.y].filter(Boolean).map(({ name }) => name);
  const [x, y] = axes.filter((name) => !isCategory(named(model.inputs, name)));
  explain({ output: grid.output.name, x, y, at: point }, () => mark(point));
  // A map over other axes will then pass through this point.
  for (const name of axes) if (name === view.x || name === view.y) view.values[name] = point[name];
}

export function mark(point) {
  view.marked = point;
  show();
}

for (const [key, picker] of Object.entries(PICKERS)) {
  picker.addEventListener("change", () => {
    const before = { ...view };
    view[key] = picker.value;
    if (key === "layer") return show();
    // Choosing the other axis's input swaps the two. A curve has none to give in return.
    if (view.x && view.x === view.y) {
      const spare = model.inputs.find(({ name }) => name !== view.y).name;
      Object.assign(view, key === "x" ? { y: before.x } : { x: before.y || spare });
    }
    showControls();
    refresh();
  });
}

byId("held-reset").addEventListener("click", () => {
  view.values = typicalCase();
  showControls();
  refresh();
});
