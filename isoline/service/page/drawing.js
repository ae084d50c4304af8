// A grid as a picture: isolines over two numbers, labelled cells over a category, or a curve over one input.

import { html, svg } from "./dom.js";
import { CHARACTER, Frame } from "./frame.js";
import { clamp, indexAt, isCategory, shareOf, thinned } from "./scale.js";
import { bandsOf, colourScale, rangeOf, shade } from "./shading.js";
import { figure, plain, titleOf } from "./words.js";

// Each kind of mark, and what the legend calls it.
const keysOf = (grid) => ({
  interval: "90% interval",
  records: grid.fromTable ? "Records" : "Design points",
  veil: "Far from any record",
  outside: "Outside the model's ranges",
  mark: "Point explained",
});
const CROSSHAIR = "M-17 0h11M6 0h11M0-17v11M0 6v11";
const STAR = "M0-11 2.9-4 10.5-3.4 4.7 1.5 6.5 8.9 0 4.9-6.5 8.9-4.7 1.5-10.5-3.4-2.9-4Z";

function quantityOf({ output }, layer) {
  if (layer === "density") return { label: "data density", unit: "percentile", whole: true };
  return layer === "std" ? { ...output, label: `standard deviation of ${output.label}` } : output;
}

/** Fills `node` and `legend`. In what it returns, `place(cell)` gives the pixels of a cell. */
export function draw(node, legend, grid, layer, marked) {
  const quantity = quantityOf(grid, layer);
  const { frame, canvas, scale, under, over } = (grid.y ? map : curve)(node, grid, layer, quantity);
  const place = ({ column, row }) => [
    frame.x(grid.x.values[column]),
    frame.y(grid.y ? grid.y.values[row] : (grid[layer][0][column] ?? frame.up.low)),
  ];
  const cursor = svg("path", { class: "cursor", d: CROSSHAIR, visibility: "hidden" });
  const hatch = svg(
    "pattern",
    { id: "hatch", width: 7, height: 7, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
    svg("rect", { width: 7, height: 7 }),
    svg("path", { d: "M3 0v7" }),
  );
  const picture = svg(
    "svg",
    { "aria-hidden": true },
    hatch,
    under,
    frame.cells(grid, grid.sparse, Boolean, "veil"),
    frame.cells(grid, grid.mean, (value) => value === null, "outside"),
    over,
    frame.axes(),
    marked && svg("path", { class: "mark", d: STAR, transform: `translate(${place(cellAt(grid, marked))})` }),
    cursor,
  );
  node.replaceChildren(...[canvas, picture].filter(Boolean));
  node.setAttribute(
    "aria-label",
    `${titleOf(quantity)} over ${[grid.x, grid.y].filter(Boolean).map(titleOf).join(" and ")}`,
  );
  const keys = Object.entries(keysOf(grid)).filter(([kind]) => picture.querySelector(`.${kind}:not([d=""])`));
  legend.replaceChildren(
    ...[scale ?? [], keys.map(([kind, text]) => html("span", { class: `key ${kind}` }, text))].flat(),
  );
  return { frame, place, cursor };
}

const nearest = (axis, value) => Math.round(indexAt(axis, shareOf(axis, value)));

export const cellAt = ({ x, y }, point) => ({
  column: nearest(x, point[x.name]),
  row: y ? nearest(y, point[y.name]) : 0,
});

function map(node, grid, layer, quantity) {
  const frame = new Frame(node, grid.x, grid.y);
  const isolines = grid.isolines?.[layer];
  const bands = bandsOf(grid[layer], isolines);
  const records = grid.records.map((point) => `${frame.line([point])}h0`).join("");
  const lines = (isolines ?? []).flatMap(({ lines }) => lines.map(frame.line)).join("");
  return {
    frame,
    canvas: shade(frame, grid, grid[layer], bands),
    scale: colourScale(titleOf(quantity), bands, quantity),
    under: svg("path", { class: "isolines", d: lines }),
    over: [
      svg("path", { class: `records ${grid.records.length < 100 ? "few" : ""}`, d: records }),
      ...(isolines ? isolineLabels(frame, isolines) : cellLabels(frame, grid, layer, quantity)),
    ],
  };
}

const valueLabel = (x, y, text) => svg("text", { class: "value", x, y }, text);

/** Each line is labelled as near its middle as the frame and the earlier labels allow. */
function isolineLabels(frame, isolines) {
  const placed = [];
  for (const { level, lines } of isolines) {
    const text = plain(level);
    const reach = (text.length * CHARACTER) / 2 + 4;
    const isInside = ([x, y]) =>
      x > frame.left + reach &&
      x < frame.left + frame.width - reach &&
      y > frame.top + 10 &&
      y < frame.top + frame.height - 10;
    const isClear = ([x, y]) =>
      placed.every((other) => Math.abs(other.x - x) > 2 * reach || Math.abs(other.y - y) > 16);
    for (const line of lines.filter((points) => points.length > 5)) {
      const fromMiddle = line.map(([x, y], index) => [frame.x(x), frame.y(y), Math.abs(index - line.length / 2)]);
      const spot = fromMiddle
        .sort((first, second) => first[2] - second[2])
        .find((point) => isInside(point) && isClear(point));
      if (spot) placed.push({ x: spot[0], y: spot[1], text });
    }
  }
  return placed.map(({ x, y, text }) => valueLabel(x, y, text));
}

/** Nothing lies between two categories, so values stand in place of isolines. */
function cellLabels(frame, grid, layer, quantity) {
  const indices = (axis, most) =>
    isCategory(axis) ? thinned([...axis.values.keys()], most) : thinned([...axis.values.keys()].slice(3, -2), most / 2);
  // Above the middle of its band, a value is clear of the mark.
  const lift = isCategory(grid.y) ? clamp(frame.height / grid.y.values.length / 2 - 10, 0, 26) : 0;
  return indices(grid.y, frame.height / 20).flatMap((row) =>
    indices(grid.x, frame.width / 40)
      .filter((column) => grid[layer][row][column] !== null)
      .map((column) =>
        valueLabel(
          frame.x(grid.x.values[column]),
          frame.y(grid.y.values[row]) - lift,
          figure(grid[layer][row][column], quantity),
        ),
      ),
  );
}

function curve(node, grid, layer, quantity) {
  const hasInterval = layer === "mean";
  const { low, high } = hasInterval ? rangeOf(grid.low, grid.high) : rangeOf(grid[layer], [[0]]);
  const margin = (high - low) / 20;
  const frame = new Frame(node, grid.x, { ...quantity, low: hasInterval ? low - margin : low, high: high + margin });
  const pointsOf = ([values]) => grid.x.values.map((x, column) => [x, values[column]]).filter(([, y]) => y !== null);
  const [points, lows, highs] = [grid[layer], grid.low, grid.high].map(pointsOf);
  const [kind, line, interval] = isCategory(grid.x)
    ? [
        "separate",
        points.map((point) => `${frame.line([point])}h0`),
        lows.map((low, index) => frame.line([low, highs[index]])),
      ]
    : ["joined", [frame.line(points)], [frame.line([...lows, ...highs.toReversed()])]];
  const rules = frame.upTicks.map((tick) => `M${frame.left} ${frame.y(tick)}h${frame.width}`);
  return {
    frame,
    under: [
      svg("path", { class: "rules", d: rules.join("") }),
      hasInterval && svg("path", { class: `interval ${kind}`, d: interval.join("") }),
    ],
    over: svg("path", { class: `curve ${kind}`, d: line.join("") }),
  };
}
