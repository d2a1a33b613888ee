// Sends the review screen's requests, and words what can go wrong with them.

import { csrfToken } from "./csrf.js";

const TIMEOUT_MS = 30_000;
const GATEWAY_ERRORS = [502, 504];

// The request may have been carried out all the same.
export class NoReply extends Error {
  message = "The server did not answer. Check your connection, and try again.";
}

export async function post(address, fields) {
  const lost = () => Promise.reject(new NoReply());
  const response = await fetch(address, {
    method: "POST",
    headers: { "X-CSRFToken": csrfToken(), Accept: "application/json" },
    body: new URLSearchParams(fields),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(lost);
  if (GATEWAY_ERRORS.includes(response.status)) return lost();
  if (response.redirected || response.status === 403) {
    throw new Error("You have been logged out. Log in again in another tab, then try again here. Your edits are kept.");
  }
  if (response.status === 503) throw new Error("The site's database is down or full. Try again in a few minutes.");
  if (![200, 409, 422].includes(response.status)) throw new Error(`The server failed (error ${response.status}).`);
  return { ...(await response.json().catch(lost)), status: response.status };
}

export function postOnLeaving(address, fields) {
  navigator.sendBeacon(address, new URLSearchParams({ ...fields, csrfmiddlewaretoken: csrfToken() }));
}
