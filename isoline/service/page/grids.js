// The figures behind a map, from the service. Layers are indexed [row][column]; with no `y` there is one row.

import { path, request } from "./api.js";
import { isCategory, valueAt } from "./scale.js";

const CURVE_POINTS = 41;
// Well inside the service's limits on points and on bytes, however many inputs a point has.
const POINTS_A_REQUEST = 200;

export const named = (variables, name) => variables.find((variable) => variable.name === name);

/** With no `x`, the service chooses both axes. */
export async function fetchGrid(model, { output, x, y, values }, signal) {
  const axes = [x, y].filter(Boolean).map((name) => named(model.inputs, name));
  const held = Object.fromEntries(Object.entries(values).filter(([name]) => name !== x && name !== y));
  const isSurface = !x || (axes.length === 2 && !axes.some(isCategory));
  const grid = await (isSurface ? surface : pointByPoint)(model, output, axes, held, signal);
  return { ...grid, output: named(model.outputs, output), fromTable: model.from_table };
}

async function surface(model, output, [x, y], at, signal) {
  const body = { output, x: x?.name, y: y?.name, at };
  return request(path("models", model.name, "surface"), { body, signal });
}

/** A surface needs two numeric axes, so a curve or a category is predicted at each of its points. */
async function pointByPoint(model, output, inputs, held, signal) {
  const spread = (input) =>
    Array.from({ length: CURVE_POINTS }, (_, index) => valueAt(input, index / (CURVE_POINTS - 1)));
  const [x, y] = inputs.map((input) => ({ ...input, values: isCategory(input) ? input.levels : spread(input) }));
  const rows = y ? y.values.map((value) => ({ ...held, [y.name]: value })) : [held];
  const wanted = rows.flatMap((row) => x.values.map((value) => ({ ...row, [x.name]: value })));
  const points = [];
  while (wanted.length) {
    const body = { outputs: [output], points: wanted.splice(0, POINTS_A_REQUEST) };
    points.push(...(await request(path("models", model.name, "predict"), { body, signal })).points);
  }
  if (points.every((point) => point.refused)) throw new Error(points[0].refused);

  const layer = (read) =>
    rows.map((_, row) => x.values.map((_, column) => read(points[row * x.values.length + column])));
  const estimates = ["mean", "std", "low", "high"].map((key) => [
    key,
    layer((point) => point.predictions[output]?.[key] ?? null),
  ]);
  return {
    x,
    y,
    held,
    ...Object.fromEntries(estimates),
    density: layer((point) => point.data_density),
    sparse: layer((point) => point.sparse),
    records: [],
    notes: [...new Set(points.flatMap((point) => point.notes))],
  };
}
