// Requests to the service. Each failure becomes one readable line.

import { askForToken, token } from "./token.js";

class Failure extends Error {
  /** With no status, the service was not reached. */
  constructor(message, status) {
    super(message);
    this.status = status;
    this.mayPass = !status || status === 401 || status === 429 || status >= 500;
  }
}

export const path = (...parts) => `/api/${parts.map(encodeURIComponent).join("/")}`;

function unreachable(error) {
  if (error.name === "AbortError") throw error;
  throw new Failure("The service cannot be reached. Check that isoline serve is still running.");
}

/** `body` is a file, which goes as it is, or data, which goes as JSON. */
async function respond(url, { body, signal, method = body ? "POST" : "GET" } = {}) {
  const isData = body && !(body instanceof Blob);
  const headers = { "Content-Type": isData ? "application/json" : "application/octet-stream" };
  if (token()) headers.Authorization = `Bearer ${token()}`;
  const sent = { method, headers, signal, body: isData ? JSON.stringify(body) : body };
  const response = await fetch(url, sent).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401) {
    if (await askForToken()) return respond(url, { body, signal, method });
    throw new Failure("This service needs its token.", 401);
  }
  const { detail } = await response.json().catch(() => ({}));
  throw new Failure(detail ?? `The service failed (HTTP ${response.status}). Its log says why.`, response.status);
}

export async function request(url, options) {
  const response = await respond(url, options);
  return response.status === 204 ? null : response.json().catch(unreachable);
}

/** A link or an image could not send the token, so files are fetched. Null where there is none. */
export async function fetchFile(url, options) {
  const response = await respond(url, options);
  if (response.status === 204) return null;
  const name = response.headers.get("Content-Disposition")?.split("''")[1] ?? "";
  return new File([await response.blob().catch(unreachable)], decodeURIComponent(name), {
    type: response.headers.get("Content-Type"),
  });
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
