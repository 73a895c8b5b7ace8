// The chat box, and lines to try.
import { address, startAddress } from "./address.js";
import { button, byId, inputById } from "./dom.js";
import { send } from "./world.js";

const SUGGESTIONS = ["ivy whats ur mining lvl", "and fishing?", "ivy take me to the lake", "are you a bot?", "follow me"];

/** @param {string} text */
const say = (text) => send({ type: "chat", text, ...address() });

export function startChat() {
  startAddress();
  const box = inputById("text");
  byId("say").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = box.value.trim();
    if (!text || say(text)) box.value = "";
  });
  // Rejoining reloads the page, and a line that could not be sent comes along.
  box.value = sessionStorage.getItem("draft") ?? "";
  addEventListener("pagehide", () => sessionStorage.setItem("draft", box.value));
  box.addEventListener("keydown", ({ key }) => key === "Escape" && byId("map").focus());
  byId("suggestions").append(...SUGGESTIONS.map((text) => button(text, () => say(text))));
}
