// The service's token: asking for it, keeping it, and spelling it so that any text can be sent.
import { byId, dialogById, inputById, setText } from "./dom.js";

let token = sessionStorage.getItem("token") ?? "";
/** Requests that are refused together share one question. @type {Promise<void> | undefined} */
let asking;

const tokenBytes = () => [...new TextEncoder().encode(token)];

/** A header holds bytes, and a browser takes each as one Latin-1 character. @returns {Record<string, string>} */
export function tokenHeaders() {
  const spelled = tokenBytes().map((byte) => String.fromCharCode(byte)).join("");
  return token ? { Authorization: `Bearer ${spelled}` } : {};
}

/** A socket has no headers, and its protocols allow few characters. */
export function tokenProtocols() {
  const hex = tokenBytes().map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return token ? ["bearer-hex", hex] : [];
}

/** Only a token that has worked is kept, so that a reload always gets a fresh start. */
export const keepToken = () => sessionStorage.setItem("token", token);

/** @param {boolean} wasWrong @returns {Promise<string>} empty if the dialog was dismissed */
async function showDialog(wasWrong) {
  const dialog = dialogById("sign-in");
  const box = inputById("token");
  setText(byId("token-trouble"), wasWrong ? "That token is wrong. Try again." : "");
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  const typed = dialog.returnValue ? box.value.trim() : "";
  box.value = "";
  return typed;
}

async function ask() {
  sessionStorage.removeItem("token");
  let typed = await showDialog(token !== "");
  // No header can carry a control character, so no token has one.
  while (/\p{Cc}/u.test(typed)) typed = await showDialog(true);
  token = typed;
}

export const askForToken = () => (asking ??= ask().finally(() => (asking = undefined)));
