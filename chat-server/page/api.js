// HTTP requests, and the token that they may need.
import { dialogById, inputById } from "./dom.js";

export const token = () => sessionStorage.getItem("token");

async function askForToken() {
  const dialog = dialogById("sign-in");
  inputById("token").value = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  sessionStorage.setItem("token", inputById("token").value);
}

/**
 * Gets `path`, or posts `body` to it.
 * @template Answer
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
export async function request(path, body) {
  const headers = new Headers(body && { "Content-Type": "application/json" });
  if (token()) headers.set("Authorization", `Bearer ${token()}`);
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
  if (response.status === 401) {
    await askForToken();
    return request(path, body);
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}
