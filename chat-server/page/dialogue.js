// The buttons for the NPC that you are talking to.
/** @import {Conversation} from "./conversation.js" */
/** @import {Clue, MenuOption} from "./types.js" */
import { carriedItems } from "./belongings.js";
import { followClues } from "./clues.js";
import { followConversation } from "./conversation.js";
import { button, byId, el, setText, showBar, words } from "./dom.js";
import { logChoice, note } from "./log.js";
import { interact, nameOf, on, send, world } from "./world.js";

/** The buttons wait this long for an answer, as a number may mean something else on the next menu. */
const ANSWER_TICKS = 3;

const bar = byId("dialogue");
const cluePicker = /** @type {HTMLSelectElement} */ (byId("clue"));
/** @type {Conversation | undefined} */
let conversation;
let busyUntilTick = 0;

/** @param {MenuOption} option */
const isNumbered = ({ key }) => /^\d+$/.test(key);

function markBusy() {
  for (const control of bar.querySelectorAll("button:not(#leave)")) control.ariaDisabled = String(world.tick < busyUntilTick);
}

function awaitAnswer() {
  busyUntilTick = world.tick + ANSWER_TICKS;
  markBusy();
}

/** @param {string} verb */
function act(verb, value = "") {
  if (!conversation) return;
  interact(conversation.npc, verb, value);
  awaitAnswer();
}

/** Put as a question, an accusation makes the NPC ask whether you mean it. @param {MenuOption} suspect */
function suggestCulprit({ text }) {
  send({ type: "chat", text: `Accuse ${text}?`, to: conversation?.npc });
  awaitAnswer();
}

/** @param {MenuOption} option */
function choose({ key, text }) {
  logChoice(text);
  act("choose", key);
}

/** @param {Node[]} controls */
function showOptions(controls) {
  const row = byId("options");
  const hadFocus = row.contains(document.activeElement);
  row.replaceChildren(...controls);
  if (hadFocus) bar.querySelector("button")?.focus({ preventScroll: true });
}

/** @param {MenuOption} option */
function optionButton(option) {
  const number = isNumbered(option) ? [el("b", "", `${option.key}. `)] : [];
  const isSuspect = conversation?.isAccusing && isNumbered(option);
  const onClick = () => (isSuspect ? suggestCulprit(option) : choose(option));
  const freshness = isNumbered(option) && !isSuspect ? "unasked" : "";
  return button([...number, el("span", "", option.text)], onClick, `option ${option.asked ? "asked" : freshness}`);
}

/** @returns {HTMLElement[]} */
function menu() {
  if (!conversation) return [];
  return conversation.isOpen ? conversation.options.map(optionButton) : [button("Talk again", () => act("talk"), "option")];
}

const partnerName = () => nameOf(conversation?.npc ?? "");

/** @param {string} item */
const giveButton = (item) =>
  button(`Give ${words(item)}`, () => {
    note(`You offer ${partnerName()} the ${words(item)}.`);
    act("give", item);
  });

function showGifts() {
  const gifts = byId("gifts");
  const items = carriedItems();
  if (gifts.dataset.items === items.join()) return;
  gifts.dataset.items = items.join();
  const hadFocus = gifts.contains(document.activeElement);
  gifts.replaceChildren(...items.map(giveButton));
  if (hadFocus) bar.querySelector("button")?.focus({ preventScroll: true });
}

/** @param {Clue[]} clues */
function showClues(clues) {
  const picked = cluePicker.value;
  cluePicker.replaceChildren(...clues.map(({ name, label }) => new Option(label, name, false, name === picked)));
  byId("confrontation").hidden = !clues.length;
}

/** On a phone, the chat may be off the screen, or grow past its edge. */
function keepInView() {
  if (conversation) byId("chat").scrollIntoView({ block: "nearest" });
}

/** @param {Conversation | undefined} next */
function show(next) {
  conversation = next;
  busyUntilTick = 0;
  showBar(bar, Boolean(next));
  byId("suggestions").hidden = Boolean(next);
  setText(byId("partner"), partnerName());
  showOptions(menu());
  markBusy();
  keepInView();
}

/** The second half of a double click would land on a button that was not there for the first. @param {MouseEvent} event */
function dropHastyClick(event) {
  const isWaiting = /** @type {Element} */ (event.target).closest('[aria-disabled="true"]');
  if (isWaiting || event.detail > 1) event.stopPropagation();
}

export function startDialogue() {
  const turnAway = followConversation(show);
  followClues(showClues);
  on("frame", () => {
    showGifts();
    markBusy();
  });
  new ResizeObserver(keepInView).observe(bar);
  bar.addEventListener("click", dropHastyClick, { capture: true });
  byId("confront").addEventListener("click", () => {
    note(`You confront ${partnerName()} with the ${cluePicker.selectedOptions[0].text}.`);
    act("confront", cluePicker.value);
  });
  byId("examine").addEventListener("click", () => {
    note(`You examine ${partnerName()}.`);
    act("examine");
  });
  byId("leave").addEventListener("click", () => {
    if (conversation?.isOpen) act("leave");
    turnAway();
  });
}
