// The chat box, and lines to try.
import { address, choice, startAddress } from "./address.js";
import { button, byId, inputById } from "./dom.js";
import { send } from "./world.js";

const SUGGESTIONS = ["ivy whats ur mining lvl", "and fishing?", "ivy take me to the lake", "ivy sell me 5 iron ore", "ivy join my group", "are you a bot?", "follow me"];

/** @param {string} text */
const say = (text) => send({ type: "chat", text, ...address() });

export function startChat() {
  const box = inputById("text");
  byId("say").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = box.value.trim();
    if (!text || say(text)) box.value = "";
  });
  // Rejoining reloads the page. An unsent line comes along with who it was for, so that a private one stays private.
  const unsent = JSON.parse(sessionStorage.getItem("unsent") ?? "{}");
  startAddress(unsent.choice);
  box.value = unsent.text ?? "";
  addEventListener("pagehide", () => sessionStorage.setItem("unsent", JSON.stringify({ text: box.value, choice: choice() })));
  box.addEventListener("keydown", ({ key }) => key === "Escape" && byId("map").focus());
  byId("suggestions").append(...SUGGESTIONS.map((text) => button(text, () => say(text))));
}
