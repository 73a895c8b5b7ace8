// What you carry and have earned, and the line on the map that shows it.
/** @import {Goods} from "./types.js" */
import { byId, setText, words } from "./dom.js";
import { on, world } from "./world.js";

export const carriedItems = () => Object.keys(world.items).filter((item) => world.items[item] > 0);

/** Such as "5 iron ore". @param {Goods} goods */
export const describeGoods = ({ item, count }) => (count ? `${count.toLocaleString("en")} ${words(item)}` : `no ${words(item)}`);

/** Such as "100 coins, 25 experience". @param {Record<string, unknown>} reward */
export const describeReward = (reward) =>
  Object.entries(reward)
    .map(([name, value]) => (typeof value === "number" ? `${value} ${words(name)}` : `${words(name)}: ${value}`))
    .join(", ");

/** @param {string} item */
const describeItem = (item) => (world.items[item] > 1 ? `${words(item)} ×${world.items[item]}` : words(item));

export function startBelongings() {
  on("frame", ({ purse, earnings }) => {
    setText(byId("purse"), describeGoods(purse));
    setText(byId("items"), `Bag: ${carriedItems().map(describeItem).join(", ") || "empty"}`);
    setText(byId("earnings"), describeReward(earnings));
  });
}
