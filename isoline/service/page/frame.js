// The box that a map or a curve is drawn in: its axes, and the way from values to pixels.

import { svg } from "./dom.js";
import { cellOf, isCategory, shareOf, ticksOf } from "./scale.js";
import { plain, titleOf } from "./words.js";

// The room that one character of a label is given, in pixels.
export const CHARACTER = 7;

function shortened(text, pixels) {
  const letters = [...text];
  const most = Math.max(3, Math.floor(pixels / CHARACTER));
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

const widest = (ticks) => CHARACTER * Math.max(2, ...ticks.map((tick) => plain(tick).length));

export class Frame {
  constructor(node, across, up) {
    const { clientWidth, clientHeight } = node;
    Object.assign(this, { across, up, top: 10, height: clientHeight - 56 });
    this.upTicks = ticksOf(up, this.height / (isCategory(up) ? 16 : 48));
    this.left = Math.round(30 + Math.min(widest(this.upTicks), clientWidth / 4));
    this.width = clientWidth - this.left - 14;
    this.acrossTicks = ticksOf(
      across,
      this.width / (isCategory(across) ? 40 : Math.max(48, widest(ticksOf(across, 8)) + 16)),
    );
  }

  x = (value) => this.left + shareOf(this.across, value) * this.width;

  y = (value) => this.top + (1 - shareOf(this.up, value)) * this.height;

  line = (points) => `M${points.map(([x, y]) => `${this.x(x).toFixed(1)} ${this.y(y).toFixed(1)}`).join("L")}`;

  /** One path over the grid's cells that pass a test, so that no seams show between them. */
  cells(grid, layer, test, kind) {
    const boxes = layer.flatMap((values, row) =>
      values.map((value, column) => {
        if (!test(value)) return "";
        const [left, right] = cellOf(grid.x, column).map((share) => this.left + share * this.width);
        const [bottom, top] = (grid.y ? cellOf(grid.y, row) : [0, 1]).map(
          (share) => this.top + (1 - share) * this.height,
        );
        return `M${left} ${top}H${right}V${bottom}H${left}Z`;
      }),
    );
    return svg("path", { class: kind, d: boxes.join("") });
  }

  axes() {
    const { left, top, width, height } = this;
    const bottom = top + height;
    const room = width / this.acrossTicks.length;
    const marks = [
      ...this.acrossTicks.map((tick) => `M${this.x(tick)} ${bottom}v4`),
      ...this.upTicks.map((tick) => `M${left} ${this.y(tick)}h-4`),
    ];
    // A number that was cut short would be another number.
    const label = (kind, x, y, value, pixels) =>
      svg("text", { class: kind, x, y }, typeof value === "number" ? plain(value) : shortened(value, pixels));
    const upTitle = label("title", -top - height / 2, 9, titleOf(this.up), height);
    upTitle.setAttribute("transform", "rotate(-90)");
    return [
      svg("rect", { class: "box", x: left, y: top, width, height }),
      svg("path", { class: "box", d: marks.join("") }),
      ...this.acrossTicks.map((tick) => label("across", this.x(tick), bottom + 14, tick, room)),
      ...this.upTicks.map((tick) => label("up", left - 7, this.y(tick), tick, left - 30)),
      label("title", left + width / 2, bottom + 35, titleOf(this.across), width),
      upTitle,
    ];
  }
}
