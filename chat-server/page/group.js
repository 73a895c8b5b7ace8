// The bar that lists the bots in your group.
import { byId, setText, showBar } from "./dom.js";
import { note } from "./log.js";
import { nameOf, on, send } from "./world.js";

export function startGroup() {
  /** @type {string[]} */
  let members = [];
  on("frame", ({ group }) => {
    for (const bot of group) if (!members.includes(bot)) note(`You are in a group with ${nameOf(bot)}.`);
    for (const bot of members) if (!group.includes(bot)) note(`You are no longer in a group with ${nameOf(bot)}.`);
    members = group;
    setText(byId("members"), `Group: ${["You", ...group.map(nameOf)].join(", ")}`);
    showBar(byId("group"), group.length > 0);
  });
  on("closed", () => showBar(byId("group"), false));
  byId("leave-group").addEventListener("click", () => send({ type: "leave_group" }));
}
