// From a dropped or picked spreadsheet to a fitted model.

import { path, pause, request } from "./api.js";
import { byId, html, items, onSubmit, options } from "./dom.js";
import { forget, recall, remember } from "./memory.js";
import { Status } from "./status.js";
import { counted, titleOf } from "./words.js";

const POLL_MILLISECONDS = 300;

const status = new Status(byId("fit-status"));
const picker = byId("fit-file");
const sheets = byId("fit-sheet");
const progress = byId("fit-progress");
const dates = byId("fit-dates");
let table = null;
let onFitted = null;

/** `fitted(name)` is called with each new model. A fit that was running before a reload is followed again. */
export function startFitting(fitted) {
  onFitted = fitted;
  if (!recall("fit")) return;
  showPanel(true);
  status.during("Fitting…", follow);
}

function showPanel(isOpen) {
  byId("fit").hidden = !isOpen;
  byId("fit-open").ariaExpanded = isOpen;
}

function showRunning(isRunning) {
  progress.hidden = !isRunning;
  progress.removeAttribute("value");
  // A disabled control would lose the focus.
  if (isRunning) byId("fit-close").focus();
  byId("fit-fields").disabled = isRunning;
}

function showTable(described) {
  table = described;
  byId("fit-table").hidden = !table;
  if (!table) return;
  const size = `${counted(table.rows, "row")}, ${counted(table.columns.length, "column")}`;
  byId("fit-summary").textContent = `${table.name}: ${table.columns.length ? size : "choose a sheet"}.`;
  byId("fit-sheet-field").hidden = table.sheets.length < 2;
  byId("fit-notes").replaceChildren(...items(table.columns.length ? table.notes : []));
  const choice = ({ name, unit, likely_output }) =>
    html(
      "label",
      {},
      html("input", { type: "checkbox", value: name, ...(likely_output && { checked: "" }) }),
      titleOf({ label: name, unit }),
    );
  byId("fit-outputs").replaceChildren(...table.columns.filter(({ kind }) => kind === "number").map(choice));
  byId("fit-outputs-field").hidden = !table.columns.length;
  const unsure = table.columns.find((column) => column.date_doubt);
  byId("fit-dates-field").hidden = !unsure;
  byId("fit-dates-doubt").textContent = unsure ? `Order of dates in ${unsure.name} (${unsure.date_doubt})` : "";
  dates.value = "";
}

/** The service would keep an upload for a day, and has room for only so many. */
function discardTable() {
  if (table) request(path("tables", table.id), { method: "DELETE" }).catch(() => {});
  showTable(null);
}

function upload(file) {
  discardTable();
  status.during(`Reading ${file.name}…`, async (signal) => {
    showTable(await request(`${path("tables")}?${new URLSearchParams({ name: file.name })}`, { body: file, signal }));
    sheets.replaceChildren(
      ...options([""], [table.columns.length ? "Found automatically" : "Choose…"]),
      ...options(table.sheets),
    );
  });
}

async function follow(signal) {
  showRunning(true);
  for (;;) {
    const fit = await request(path("fits", recall("fit")), { signal }).catch((error) => {
      if (error.status !== 404) throw error;
      return { state: "failed", error: error.message };
    });
    if (fit.state === "done" || fit.state === "failed") return finish(fit);
    if (fit.total) Object.assign(progress, { max: fit.total, value: fit.done });
    status.wait(
      fit.state === "queued" ? "Waiting for the fit to start…" : "Fitting the model, and measuring its error…",
    );
    await pause(POLL_MILLISECONDS, signal);
  }
}

function finish({ model, error }) {
  forget("fit");
  showRunning(false);
  if (error) throw new Error(error);
  close();
  onFitted(model);
}

function close() {
  discardTable();
  byId("fit-form").reset();
  showRunning(false);
  showPanel(false);
  byId("fit-open").focus();
}

onSubmit(byId("fit-form"), () => {
  const outputs = [...byId("fit-outputs").querySelectorAll(":checked")].map((box) => box.value);
  const recipe = byId("fit-recipe").value.trim();
  if (status.busy) return;
  if (!outputs.length && !recipe)
    return status.fail(`Choose ${table.columns.length ? "at least one output to predict" : "a sheet"}.`);
  const body = { table: table.id, outputs, recipe, sheet: sheets.value || null, date_order: dates.value || null };
  status.during("Starting the fit…", async (signal) => {
    // A second try after a lost connection follows the fit that is already running.
    if (!recall("fit")) remember("fit", (await request(path("fits"), { body, signal })).id);
    await follow(signal);
  });
});

byId("fit-open").addEventListener("click", () => {
  showPanel(true);
  picker.focus();
});

byId("fit-close").addEventListener("click", () =>
  status.during("Cancelling…", async (signal) => {
    const fit = recall("fit");
    forget("fit");
    showRunning(false);
    if (fit) await request(path("fits", fit), { method: "DELETE", signal });
    close();
  }),
);

// A browser reports no change when the same file is picked again, as it is after a correction.
picker.addEventListener("click", () => (picker.value = ""));
picker.addEventListener("change", () => picker.files.length && upload(picker.files[0]));

byId("fit-recipe-file").addEventListener("change", ({ target }) =>
  status.during("Reading the recipe…", async () => (byId("fit-recipe").value = (await target.files[0]?.text()) ?? "")),
);

sheets.addEventListener("change", () =>
  status.during("Reading the sheet…", async (signal) => {
    const query = new URLSearchParams(sheets.value ? { sheet: sheets.value } : {});
    showTable({ ...table, columns: [] });
    showTable(await request(`${path("tables", table.id)}?${query}`, { signal }));
  }),
);

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    showPanel(true);
    byId("fit").scrollIntoView();
    if (byId("fit-fields").disabled) return;
    picker.files = event.dataTransfer.files;
    upload(picker.files[0]);
  });
}
