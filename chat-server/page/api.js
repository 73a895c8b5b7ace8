// HTTP requests.
import { askForToken, keepToken, tokenHeaders } from "./token.js";

/** Unauthorised, and headers too large: only a token makes ours long. */
const TOKEN_REFUSALS = [401, 431];

/** @param {string} path @param {object} [body] */
async function fetchWithToken(path, body) {
  const headers = { ...tokenHeaders(), ...(body && { "Content-Type": "application/json" }) };
  try {
    return await fetch(path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  } catch {
    // The browser's own message may quote a header.
    throw new Error("The service cannot be reached.");
  }
}

/**
 * Gets `path`, or posts `body` to it.
 * @template Answer
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
export async function request(path, body) {
  let response = await fetchWithToken(path, body);
  while (TOKEN_REFUSALS.includes(response.status)) {
    await askForToken();
    response = await fetchWithToken(path, body);
  }
  if (!response.ok) {
    const failure = await response.json().catch(() => ({}));
    throw new Error(failure.message ?? `The service answered with status ${response.status}.`);
  }
  keepToken();
  return response.json();
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
