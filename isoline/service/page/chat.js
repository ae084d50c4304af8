// The conversation about the open model. It begins with its first question, and this browser keeps its id.

import { turnOf } from "./answers.js";
import { path, request } from "./api.js";
import { button, byId, onSubmit } from "./dom.js";
import { forget, recall, remember } from "./memory.js";
import { releasePlots } from "./plots.js";
import { Status } from "./status.js";
import { showTab } from "./tabs.js";

const status = new Status(byId("ask-status"));
const log = byId("turns");
const box = byId("question");
let model = null;
let identity = null;
let turns = [];

const key = () => `conversation ${model.name}`;

/** Null while nothing has been asked. */
export const conversationId = () => identity;

export function openChat(opened) {
  model = opened;
  empty();
  identity = recall(key());
  if (identity) status.during("Opening the conversation…", catchUp);
}

export function restartChat() {
  forget(key());
  empty();
  box.focus();
}

function empty() {
  status.clear();
  releasePlots();
  log.replaceChildren();
  identity = null;
  turns = [];
  add([]);
}

async function catchUp(signal) {
  try {
    const { history } = await request(path("conversations", identity), { signal });
    add(history.slice(turns.length));
  } catch (error) {
    if (error.status !== 404) throw error;
    forget(key());
    identity = null;
  }
}

function add(later) {
  turns.push(...later);
  log.append(...later.map(turnOf));
  byId("welcome").hidden = turns.length > 0;
  byId("restart").hidden = byId("download-conversation").disabled = turns.length === 0;
  const unasked = model.suggestions.filter((text) => turns.every((turn) => turn.question !== text));
  const suggest = (text) =>
    button(text, () => {
      // The button is about to go, and the focus must not go with it.
      box.focus({ preventScroll: true });
      take("ask", { question: text });
    });
  byId("suggestions").replaceChildren(...unasked.map(suggest));
  if (later.length) log.parentElement.scrollTop = log.lastChild.offsetTop - log.offsetTop;
}

/** One turn at a time, since a follow-up depends on the turn before. */
function take(route, body, answered) {
  showTab(byId("ask-tab"));
  if (status.busy) return status.wait("Still working on the last question. Try again when it is answered.");
  status.during("Working out the answer, and checking it…", async (signal) => {
    if (!identity) {
      identity = (await request(path("conversations"), { body: { model: model.name }, signal })).id;
      remember(key(), identity);
    }
    const turn = await request(path("conversations", identity, route), { body, signal });
    // Another tab may have added turns, and this answer follows from them.
    if (turn.number === turns.length + 1) add([turn]);
    else await catchUp(signal);
    if (box.value.trim() === body.question) box.value = "";
    answered?.();
    reveal(log.lastChild.firstChild);
  });
  reveal(status.node);
}

/** On a narrow screen the conversation is far below the map. */
const reveal = (node) => node.scrollIntoView({ block: "nearest" });

export const explain = (asked, answered) => take("explain", asked, answered);

onSubmit(byId("ask-form"), () => box.value.trim() && take("ask", { question: box.value.trim() }));
