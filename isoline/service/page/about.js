// What a model says of itself: what it is, its measured error, and what was found in its table.

import { byId, html, items } from "./dom.js";
import { capital, counted, result } from "./words.js";

export function showAbout(model) {
  byId("model-name").textContent = model.name;
  byId("model-description").textContent = capital(model.description);
  byId("synthetic").hidden = !model.synthetic;
  const lists = [
    ["Cautions", model.cautions],
    ["Data check", model.checks],
    ["Notes", [...model.notes, model.source && `Source: ${model.source}`].filter(Boolean)],
  ];
  const sections = lists
    .filter(([, lines]) => lines.length)
    .flatMap(([title, lines]) => [html("h3", {}, title), html("ul", { class: "notes" }, items(lines))]);
  byId("about-body").replaceChildren(errors(model), ...model.outputs.flatMap(latestError), ...sections);
}

function errors({ outputs, synthetic }) {
  const tests = synthetic ? "synthetic data" : "measurements";
  const headings = ["Output", "RMS error", "Guessing the mean", "Tests"].map((text) => html("th", { scope: "col" }, text));
  return html(
    "table",
    {},
    html("caption", {}, `Root mean square error, on ${tests} that the model was not fitted to`),
    html("thead", {}, html("tr", {}, headings)),
    html(
      "tbody",
      {},
      outputs.map((output) =>
        html(
          "tr",
          {},
          html("th", { scope: "row" }, capital(output.label)),
          cells(output).map((text) => html("td", {}, text)),
        ),
      ),
    ),
  );
}

function latestError(output) {
  const { latest_error: error, latest_heats: heats } = output.accuracy ?? {};
  if (!heats) return [];
  const text = `${capital(output.label)}: ${result(output, error)} on the latest ${counted(heats, "heat")}, by a fit to earlier rows alone.`;
  return html("p", { class: "quiet" }, text);
}

function cells(output) {
  if (!output.accuracy) return ["not measured", "–", "–"];
  const { error, baseline, count, borrowed } = output.accuracy;
  return [
    result(output, error) + (borrowed ? ", from sister models" : ""),
    baseline === null ? "–" : result(output, baseline),
    count.toLocaleString("en"),
  ];
}
