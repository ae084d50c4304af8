// Saving the report and the conversation.

import { fetchFile, path } from "./api.js";
import { conversationId } from "./chat.js";
import { byId, html } from "./dom.js";
import { Status } from "./status.js";

const KEPT_MILLISECONDS = 60_000;

const status = new Status(byId("download-status"));
const form = byId("download-form");
const specs = byId("download-specs");
let model = null;

export function openDownloads(opened) {
  model = opened;
  specs.value = "";
  status.clear();
}

function save(message, url, body) {
  if (status.busy) return;
  status.during(message, async (signal) => {
    const file = await fetchFile(url, { body, signal });
    const link = html("a", { href: URL.createObjectURL(file), download: file.name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MILLISECONDS);
  });
}

byId("download-report").addEventListener("click", () => {
  const body = { form: form.value, specs: specs.value.split("\n").filter((line) => line.trim()) };
  save("Writing the report. This can take half a minute…", path("models", model.name, "report"), body);
});

byId("download-conversation").addEventListener("click", () => {
  save("Writing out the conversation…", `${path("conversations", conversationId(), "report")}?form=${form.value}`);
});
