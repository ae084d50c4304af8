// One turn of a conversation: the findings with their verdicts, the plot, and then provenance and background.

import { html } from "./dom.js";
import { plotOf } from "./plots.js";
import { VERDICTS } from "./verdicts.js";

const UNANSWERED = { clarify: "Needs your reply", declined: "Not answered" };

export function turnOf(turn) {
  const sentencesOf = (kind) => turn.blocks.filter((block) => block.kind === kind).flatMap((block) => block.sentences);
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
          ...sentencesOf("findings").map((sentence, index) => finding(sentence, `evidence-${turn.number}-${index}`)),
          turn.plot && plotOf(turn),
          apart("provenance", html("h4", {}, "How this was answered")),
          apart("background"),
        ]
      : html("p", { class: "unanswered" }, html("strong", {}, `${UNANSWERED[turn.status]}. `), turn.text);
  return html("article", { class: "turn" }, html("h3", { class: "question" }, turn.question), answer);
}

function finding({ text, verdict, evidence, by }, id) {
  const unchecked = by === "llm" ? "no claim checked" : "note";
  const tag = html("span", { class: `verdict ${verdict ?? "background"}` }, VERDICTS[verdict] ?? unchecked);
  const sentence = html("p", { class: "finding" }, text, " ", tag);
  if (evidence.length) {
    const lines = evidence.map((line) => html("span", {}, line));
    sentence.append(
      html("span", { class: "evidence", role: "tooltip", id }, html("strong", {}, "Computed from the model"), lines),
    );
    tag.tabIndex = 0;
    tag.setAttribute("aria-describedby", id);
    tag.addEventListener("keydown", ({ key }) => key === "Escape" && tag.classList.add("dismissed"));
    for (const type of ["blur", "pointerenter"]) tag.addEventListener(type, () => tag.classList.remove("dismissed"));
  }
  return sentence;
}
