// Checking a pasted text, sentence by sentence.

import { path, request } from "./api.js";
import { byId, html, onSubmit } from "./dom.js";
import { Status } from "./status.js";
import { VERDICTS } from "./verdicts.js";
import { capital, counted } from "./words.js";

const status = new Status(byId("check-status"));
let model = null;

export function openCheck(opened) {
  model = opened;
  status.clear();
  show("", []);
}

function show(summary, sentences) {
  byId("check-summary").textContent = summary;
  byId("check-sentences").replaceChildren(...sentences.map(checked));
}

function checked({ text, verdict, findings }) {
  const wanted = { contradicted: false, supported: true }[verdict] ?? null;
  const says = new Set(findings.filter(({ holds }) => holds === wanted).map((finding) => finding.says));
  const lead = verdict === "unverified" ? "Why: " : "The model says: ";
  return html(
    "li",
    { class: verdict },
    html("span", { class: `verdict ${verdict}` }, VERDICTS[verdict]),
    html("p", {}, text),
    says.size > 0 && html("p", { class: "says" }, html("strong", {}, lead), [...says].join(" ")),
  );
}

function summaryOf({ sentences, note }) {
  const counts = Object.entries(VERDICTS).map(([verdict, words]) => [
    words,
    sentences.filter((one) => one.verdict === verdict).length,
  ]);
  const tally = counts.filter(([, count]) => count).map(([words, count]) => `${words}: ${count}`);
  return [counted(sentences.length, "sentence"), capital(tally.join("; ")), note].filter(Boolean).join(". ");
}

onSubmit(byId("check-form"), () =>
  status.during("Checking each sentence…", async (signal) => {
    show("", []);
    const body = { text: byId("check-text").value };
    const report = await request(path("models", model.name, "check"), { body, signal });
    show(summaryOf(report), report.sentences);
  }),
);
