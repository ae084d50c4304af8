// Choosing a model, and handing it to each part of the page.

import { showAbout } from "./about.js";
import { path, request } from "./api.js";
import { openChat, restartChat } from "./chat.js";
import { openCheck } from "./check.js";
import { byId, html, options } from "./dom.js";
import { openDownloads } from "./downloads.js";
import { mark, openExplorer } from "./explorer.js";
import { startFitting } from "./fitting.js";
import { recall, remember } from "./memory.js";
import { Status } from "./status.js";

// A family of models has no map, so its members are offered instead.
const GROUPS = { fitted: "Fitted to your tables", "built-in": "Built in" };

const status = new Status(byId("page-status"));
const picker = byId("models");

async function list(wanted, signal) {
  const models = await request(path("models"), { signal });
  const groups = Object.entries(GROUPS).map(([kind, label]) => {
    const names = models.filter((model) => model.kind === kind).map(({ name }) => name);
    return html("optgroup", { label }, options(names));
  });
  picker.replaceChildren(...groups.filter((group) => group.children.length));
  picker.value =
    models.find(({ name }) => name === wanted)?.name ?? models.find(({ kind }) => kind === "built-in").name;
}

async function open(signal) {
  byId("workspace").hidden = true;
  const model = await request(path("models", picker.value), { signal });
  remember("model", model.name);
  document.title = `${model.name} · Isoline`;
  byId("workspace").hidden = false;
  for (const part of [showAbout, openExplorer, openChat, openCheck, openDownloads]) part(model);
}

picker.addEventListener("change", () => status.during(`Opening ${picker.value}…`, open));

byId("restart").addEventListener("click", () => {
  restartChat();
  mark(null);
});

for (const link of document.querySelectorAll(".skip")) link.addEventListener("click", () => byId("ask-tab").click());

status.during("Opening the model…", async (signal) => {
  await list(recall("model"), signal);
  await open(signal);
});

startFitting((name) =>
  status.during("Opening the new model…", async (signal) => {
    await list(name, signal);
    await open(signal);
    byId("about").open = true;
    byId("model-name").focus();
  }),
);
