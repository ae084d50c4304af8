// An answer's plot. The service draws it anew each time, so it is fetched only when it comes into sight.

import { fetchFile } from "./api.js";
import { button, byId, html } from "./dom.js";
import { Status } from "./status.js";

const dialog = byId("plot-dialog");
const addresses = [];

export function plotOf(turn) {
  const status = new Status(html("div"));
  const figure = html("div", { class: "plot" }, status.node);
  const watcher = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      status.during("Drawing the plot…", async (signal) => {
        const file = await fetchFile(turn.plot, { signal });
        if (!file) return figure.remove();
        const image = html("img", { src: URL.createObjectURL(file), alt: `Plot of the answer to: ${turn.question}` });
        addresses.push(image.src);
        figure.replaceChildren(button(image, () => enlarge(image), { title: "Enlarge the plot" }));
      });
    },
    { rootMargin: "200px", scrollMargin: "600px" },
  );
  watcher.observe(figure);
  return figure;
}

export function releasePlots() {
  for (const address of addresses.splice(0)) URL.revokeObjectURL(address);
}

function enlarge(image) {
  byId("plot-large").replaceChildren(image.cloneNode());
  byId("plot-save").href = image.src;
  dialog.showModal();
}

byId("plot-close").addEventListener("click", () => dialog.close());
