// Starts the views, and joins the world if there is one.
/** @import {Actor, Place, Review} from "./types.js" */
import { messageOf, request } from "./api.js";
import { startBelongings } from "./belongings.js";
import { startChat } from "./chat.js";
import { startClues } from "./clues.js";
import { startDialogue } from "./dialogue.js";
import { byId, inputById, setText } from "./dom.js";
import { watchFindings } from "./findings.js";
import { startGroup } from "./group.js";
import { startLog } from "./log.js";
import { startMap } from "./map.js";
import { startNearby } from "./nearby.js";
import { startQuickChat } from "./quick-chat.js";
import { revealTab, showTab, startTabs } from "./tabs.js";
import { startTeach } from "./teach.js";
import { startTrade } from "./trade.js";
import { explainBot, startWhy } from "./why.js";
import { connect, interact, meet, on, walk, world } from "./world.js";

/** @param {string} text */
const setStatus = (text) => setText(byId("status"), text);

/** @param {string} reason */
function offerRejoin(reason) {
  setStatus(reason);
  byId("rejoin").hidden = false;
}

/** On a phone, the lists are below the map. */
const revealWorld = () => byId("world").scrollIntoView({ block: "nearest" });

/** @param {Actor} actor */
function pick(actor) {
  if (actor.kind === "npc") interact(actor.id, "talk");
  else meet(actor.id);
  if (actor.kind !== "bot") return revealWorld();
  explainBot(actor.id);
  // Why hides the Nearby list, which may have the focus.
  byId("map").focus({ preventScroll: true });
  revealTab("why");
}

/** @param {Place} place */
function visit(place) {
  walk(place.stand);
  revealWorld();
}

/** @param {string | null} trouble */
function showTrouble(trouble) {
  byId("trouble").hidden = !trouble;
  setText(byId("trouble-text"), trouble ?? "");
}

function joinWorld() {
  for (const start of [startTabs, startWhy, startLog, startChat, startBelongings, startClues, startDialogue, startGroup, startTrade]) start();
  showTab("nearby");
  on("welcome", (welcome) => {
    startMap(welcome, pick);
    startNearby(welcome.places, visit, pick);
    inputById("text").maxLength = welcome.max_chat_length;
    startQuickChat(welcome.phrases);
  });
  on("frame", () => setStatus(`You are ${world.actors.get(world.you)?.name ?? "arriving"}`));
  on("frame", ({ trouble }) => showTrouble(trouble));
  on("closed", () => offerRejoin("Disconnected"));
  connect();
}

byId("rejoin").addEventListener("click", () => location.reload());
try {
  /** @type {Review} */
  const { has_world } = await request("/v1/teach");
  startTeach();
  watchFindings();
  if (has_world) {
    joinWorld();
  } else {
    document.body.classList.add("teach-only");
    setStatus("Lines from live play");
    showTab("teach");
  }
} catch (error) {
  offerRejoin(messageOf(error));
}
