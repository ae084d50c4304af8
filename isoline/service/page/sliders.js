// The control for one input that is held fixed: a slider with a number box, or a list of categories.

import { html, options } from "./dom.js";
import { isCategory, shareOf, valueAt } from "./scale.js";
import { plain, setting, titleOf } from "./words.js";

const STEPS = 100;

export function control(input, value, change) {
  const title = titleOf(input);
  const fields = isCategory(input) ? list(input, value, change) : slider(input, value, change);
  return html("div", { class: "control" }, html("label", {}, html("span", {}, title), fields[0]), fields[1]);
}

function list(input, value, change) {
  const select = html("select", {}, options(input.levels));
  select.value = value;
  select.addEventListener("change", () => change(select.value));
  return [select];
}

function slider(input, value, change) {
  const box = html("input", { type: "number", min: input.low, max: input.high, step: "any", required: "" });
  const range = html("input", { type: "range", max: STEPS, "aria-label": titleOf(input) });
  const set = (next) => {
    box.value = plain(next);
    range.setAttribute("aria-valuetext", setting(input, next));
  };
  const place = (next) => (range.value = shareOf(input, next) * STEPS);
  set(value);
  place(value);
  range.addEventListener("input", () => {
    const next = valueAt(input, range.value / STEPS);
    set(next);
    change(next);
  });
  box.addEventListener("change", () => {
    if (!box.reportValidity()) return;
    for (const step of [change, place, set]) step(box.valueAsNumber);
  });
  return [box, range];
}
