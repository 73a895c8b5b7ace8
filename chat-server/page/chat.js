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
    if (box.value.trim()) say(box.value.trim());
    box.value = "";
  });
  box.addEventListener("keydown", ({ key }) => key === "Escape" && byId("map").focus());
  byId("suggestions").append(...SUGGESTIONS.map((text) => button(text, () => say(text))));
}
