// Puts a crafting recipe into words.

import { listOf, nameOf, pluralOf, singularOf } from "./wording.js";

/** When a recipe accepts any of several materials, these are the ones that players would name. */
const EVERYDAY_MATERIALS = new Set(["coal", "cobblestone", "egg", "oak_log", "oak_planks", "oak_slab", "sand", "stick"]);

/**
 * Returns a text such as "3 iron ingots and 2 sticks", or nothing if the item is not crafted.
 * @param {import("minecraft-data").IndexedData} game
 * @param {import("minecraft-data").Item} item
 */
export function describeRecipe(game, item) {
  const ways = (game.recipes[item.id] ?? []).map(ingredientIds).filter((ids) => !onlyUnpacks(game, item, ids));
  if (ways.length === 0) return undefined;

  // The recipe with the most ingredients is the one that makes the item from scratch.
  const [usualWay] = ways.sort((a, b) => b.length - a.length || countEveryday(game, b) - countEveryday(game, a));
  const takesAnyWood = new Set(ways.flat().filter((id) => game.items[id].name.endsWith("_planks"))).size > 1;
  const parts = [...new Set(usualWay)].map((id) => {
    const count = usualWay.filter((other) => other === id).length;
    const name = takesAnyWood && game.items[id].name.endsWith("_planks") ? "planks" : nameOf(game.items[id]);
    return `${count} ${count > 1 ? pluralOf(name) : singularOf(name)}`;
  });
  return listOf(parts, "and");
}

/** @param {import("minecraft-data").Recipe} recipe */
function ingredientIds(recipe) {
  const slots = "inShape" in recipe ? recipe.inShape.flat() : recipe.ingredients;
  return slots.filter((slot) => typeof slot === "number");
}

/**
 * Whether a recipe only unpacks a storage block. "A block of diamond" is no answer to how diamonds are made.
 * @param {import("minecraft-data").IndexedData} game
 * @param {import("minecraft-data").Item} item
 * @param {number[]} ids
 */
function onlyUnpacks(game, item, ids) {
  const waysBack = ids.length === 1 ? (game.recipes[ids[0]] ?? []) : [];
  return waysBack.some((recipe) => ingredientIds(recipe).includes(item.id));
}

/**
 * @param {import("minecraft-data").IndexedData} game
 * @param {number[]} ids
 */
function countEveryday(game, ids) {
  return ids.filter((id) => EVERYDAY_MATERIALS.has(game.items[id].name)).length;
}
