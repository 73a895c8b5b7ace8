// The picker that says who a line is for: those nearby, a channel, or one bot in a whisper.
import { byId, el } from "./dom.js";
import { on } from "./world.js";

/** @typedef {{label: string, address: {channel?: string, to?: string}}} Choice */

const picker = /** @type {HTMLSelectElement} */ (byId("address"));

/** @param {string} label @param {{channel?: string, to?: string}} address */
const option = (label, address) => Object.assign(el("option", "", label), { value: JSON.stringify(address) });

/** The fields that a line must carry. @returns {{channel?: string, to?: string}} */
export const address = () => JSON.parse(picker.value);

/** The picker's choice, in a form that can be stored. @returns {Choice} */
export const choice = () => ({ label: picker.selectedOptions[0].text, address: address() });

/**
 * A choice that is not among the options stays on the list, or a private line would fall back to Nearby.
 * @param {HTMLElement[]} options @param {Choice} chosen
 */
function offer(options, chosen) {
  const kept = option(chosen.label, chosen.address);
  picker.replaceChildren(...options);
  if (![...picker.options].some(({ value }) => value === kept.value)) picker.append(kept);
  picker.value = kept.value;
}

/** @param {Choice} chosen */
export function startAddress(chosen = { label: "Nearby", address: {} }) {
  const whispers = Object.assign(el("optgroup"), { label: "Whisper to" });
  const venues = [option("Nearby", {})];
  offer(venues, chosen);
  on("welcome", ({ channels }) => {
    venues.push(...channels.map((channel) => option(channel[0].toUpperCase() + channel.slice(1), { channel })));
    offer(venues, choice());
  });
  on("frame", ({ actors }) => {
    if (whispers.childElementCount) return;
    const bots = actors.filter(({ kind }) => kind === "bot").sort((a, b) => a.name.localeCompare(b.name));
    whispers.append(...bots.map(({ id, name }) => option(name, { to: id })));
    if (bots.length) offer([...venues, whispers], choice());
  });
}
