// The service's token. It travels only in a header, and lasts as long as the tab.

import { byId, onSubmit } from "./dom.js";

const KEY = "isoline token";
const dialog = byId("token-dialog");

export const token = () => sessionStorage.getItem(KEY);

/** Resolves to whether one was given. Requests that are refused together share the one dialog. */
export function askForToken() {
  if (!dialog.open) {
    byId("token-refused").hidden = !token();
    byId("token").value = dialog.returnValue = "";
    dialog.showModal();
  }
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "given"), { once: true }),
  );
}

onSubmit(byId("token-form"), () => {
  sessionStorage.setItem(KEY, byId("token").value.trim());
  dialog.close("given");
});
