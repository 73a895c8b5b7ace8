// The picker that says who a line is for: those nearby, a channel, or one bot in a whisper.
import { byId, el } from "./dom.js";
import { on } from "./world.js";

const picker = /** @type {HTMLSelectElement} */ (byId("address"));

/** @param {string} label @param {{channel?: string, to?: string}} address */
const option = (label, address) => Object.assign(el("option", "", label), { value: JSON.stringify(address) });

/** The fields that a line must carry. @returns {{channel?: string, to?: string}} */
export const address = () => JSON.parse(picker.value || "{}");

export function startAddress() {
  const whispers = Object.assign(el("optgroup"), { label: "Whisper to" });
  on("welcome", ({ channels }) => {
    const named = channels.map((channel) => option(channel[0].toUpperCase() + channel.slice(1), { channel }));
    picker.replaceChildren(option("Nearby", {}), ...named, whispers);
  });
  on("frame", ({ actors }) => {
    if (whispers.childElementCount) return;
    const bots = actors.filter(({ kind }) => kind === "bot").sort((a, b) => a.name.localeCompare(b.name));
    whispers.append(...bots.map(({ id, name }) => option(name, { to: id })));
  });
}
