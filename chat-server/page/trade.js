// The bar in which you accept or decline a bot's offer.
/** @import {Offer, Trade} from "./types.js" */
import { describeGoods } from "./belongings.js";
import { byId, setText, showBar } from "./dom.js";
import { note } from "./log.js";
import { meet, nameOf, on, send } from "./world.js";

const bar = byId("trade");
/** @type {Offer | null} */
let offer = null;

/** Such as "5 iron ore for 475 coins". @param {Trade} trade */
const describeTerms = ({ gives, gets }) => `${describeGoods(gets)} ${gives.count ? `for ${describeGoods(gives)}` : "as a gift"}`;

/** @param {Offer | null} next */
function show(next) {
  const isNew = next?.number !== offer?.number;
  offer = next;
  showBar(bar, Boolean(offer));
  if (!offer) return;
  setText(byId("accept"), offer.is_near ? "Accept" : "Walk over");
  if (!isNew) return;
  const terms = `${nameOf(offer.trade.bot)} offers ${describeTerms(offer.trade)}.`;
  setText(byId("terms"), terms);
  // A screen reader reads out the log.
  note(terms);
  byId("chat").scrollIntoView({ block: "nearest" });
}

/** The second half of a double click would be refused, as the offer has gone. @param {MouseEvent} event @param {boolean} accepts */
function answer(event, accepts) {
  if (!offer || event.detail > 1) return;
  if (accepts && !offer.is_near) meet(offer.trade.bot);
  else send({ type: "answer_offer", number: offer.number, accepts });
}

export function startTrade() {
  on("frame", (frame) => show(frame.offer));
  on("closed", () => show(null));
  on("trade", ({ trade, outcome }) => {
    show(null);
    const name = nameOf(trade.bot);
    if (outcome === "done") note(`You get ${describeTerms(trade)} from ${name}.`, "good");
    else note(outcome === "expired" ? `${name}'s offer has expired.` : `You decline ${name}'s offer.`);
  });
  byId("accept").addEventListener("click", (event) => answer(event, true));
  byId("decline").addEventListener("click", (event) => answer(event, false));
}
