// One turn of a conversation: the findings with their verdicts, the plot, and then provenance and background.

import { html } from "./dom.js";
import { plotOf } from "./plots.js";
import { VERDICTS } from "./verdicts.js";

const UNANSWERED = { clarify: "Needs your reply", declined: "Not answered" };

export function turnOf(turn) {
  const sentencesOf = (kind) => turn.blocks.filter((block) => block.kind === kind).flatMap((block) => block.sentences);
  // A measured figure may well differ from the model's. Only a heat's explanation draws on both.
  const isMeasured = turn.facts.every(({ query }) => query.lookup && query.lookup.ask !== "cause");
  const source = isMeasured ? "records" : "model";
  const apart = (kind, title) =>
    sentencesOf(kind).length > 0 &&
    html(
      "div",
      { class: `apart ${kind}` },
      title,
      sentencesOf(kind).map(({ text }) => html("p", {}, text)),
    );
  const answer =
    turn.status === "answered"
      ? [
          ...sentencesOf("findings").map((one, index) => finding(one, `evidence-${turn.number}-${index}`, source)),
          turn.plot && plotOf(turn),
          apart("provenance", html("h4", {}, "How this was answered")),
          apart("background"),
        ]
      : html("p", { class: "unanswered" }, html("strong", {}, `${UNANSWERED[turn.status]}. `), turn.text);
  return html("article", { class: "turn" }, html("h3", { class: "question" }, turn.question), answer);
}

function finding({ text, verdict, evidence, by }, id, source) {
  const unchecked = by === "llm" ? "no claim checked" : "note";
  const words = VERDICTS[verdict]?.replace("model", source) ?? unchecked;
  const tag = html("span", { class: `verdict ${verdict ?? "background"}` }, words);
  const sentence = html("p", { class: "finding" }, text, " ", tag);
  if (evidence.length) {
    const lines = evidence.map((line) => html("span", {}, line));
    const title = html("strong", {}, `Computed from the ${source}`);
    sentence.append(html("span", { class: "evidence", role: "tooltip", id }, title, lines));
    tag.tabIndex = 0;
    tag.setAttribute("aria-describedby", id);
    tag.addEventListener("keydown", ({ key }) => key === "Escape" && tag.classList.add("dismissed"));
    for (const type of ["blur", "pointerenter"]) tag.addEventListener(type, () => tag.classList.remove("dismissed"));
  }
  return sentence;
}
