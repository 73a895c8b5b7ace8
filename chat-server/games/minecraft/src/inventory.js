// Reads a bot's inventory.

/** @typedef {import("mineflayer").Bot} Connection */

/** @param {Connection} connection */
export function countItems({ inventory, registry }) {
  /** @type {Record<string, number>} */
  const counts = {};
  // Unlike `items()`, the slots include armour and the off hand. The first is only a preview of what would be crafted.
  for (const item of inventory.slots.slice(1)) {
    if (!item) continue;
    // Players ask for "wood" and "food", whatever the kind.
    const names = [item.name];
    if (item.name.endsWith("_log")) names.push("wood");
    if (item.name in registry.foodsByName) names.push("food");
    for (const name of names) counts[name] = (counts[name] ?? 0) + item.count;
  }
  return counts;
}

/**
 * The items that a bot never gives away: what it holds or wears, and whatever wears out, as tools and armour do.
 * @param {Connection} connection
 */
export function keptItems({ inventory, heldItem, registry }) {
  const packed = inventory.items().filter((item) => item !== heldItem);
  const kept = inventory.slots.slice(1).flatMap((item) => {
    return item && (!packed.includes(item) || registry.items[item.type]?.maxDurability) ? [item.name] : [];
  });
  return [...new Set(kept)];
}
