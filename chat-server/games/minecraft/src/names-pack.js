// Makes a pack of the items, mobs and biomes of one version of Minecraft.

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import minecraftData from "minecraft-data";
import { stringify } from "smol-toml";
import { describeRecipe } from "./recipes.js";
import { listOf, nameOf, pluralOf, singularOf } from "./wording.js";

/** @typedef {import("minecraft-data").IndexedData} Game */

const MAX_LISTED = 3;
const PICKAXES_WEAKEST_FIRST = ["wooden_pickaxe", "stone_pickaxe", "iron_pickaxe", "diamond_pickaxe"];

/**
 * @param {Game} game
 * @param {string} folder
 */
export async function writeNamesPack(game, folder) {
  const mobs = game.entitiesArray.filter((entity) => categoryOf(game, entity)?.endsWith(" mobs"));
  const entities = {
    item: entitiesOf(game.itemsArray, (item) => itemFacts(game, item)),
    npc: entitiesOf(mobs, (mob) => mobFacts(game, mob)),
    location: entitiesOf(game.biomesArray, (biome) => ({ dimension: biome.dimension })),
  };
  const header = `# Made from minecraft-data for ${game.version.minecraftVersion}, and written anew at each start.`;
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "names.entities.toml"), `${header}\n${stringify(entities)}\n`);
}

/**
 * @template {{ name: string, displayName: string }} Thing
 * @param {Thing[]} things
 * @param {(thing: Thing) => object} factsOf
 */
function entitiesOf(things, factsOf) {
  const names = things.map(nameOf);
  return Object.fromEntries(
    things.map((thing, index) => {
      // Every music disc is displayed as "Music Disc", so those go by their ids.
      const isShared = names.indexOf(names[index]) !== names.lastIndexOf(names[index]);
      const name = isShared ? thing.name.replaceAll("_", " ") : names[index];
      return [thing.name, { name, facts: factsOf(thing) }];
    }),
  );
}

/**
 * @param {Game} game
 * @param {import("minecraft-data").Item} item
 */
function itemFacts(game, item) {
  const droppers = Object.values(game.entityLoot ?? {})
    .filter((loot) => loot.drops.some((drop) => drop.item === item.name))
    .flatMap((loot) => game.entitiesByName[loot.entity] ?? []);
  return {
    singular: singularOf(nameOf(item)),
    plural: pluralOf(nameOf(item)),
    recipe: describeRecipe(game, item),
    dropped_by: listOf(droppers.slice(0, MAX_LISTED).map(nameOf), "or"),
    pickaxe: weakestPickaxe(game, item.name),
  };
}

/**
 * @param {Game} game
 * @param {string} itemName
 */
function weakestPickaxe(game, itemName) {
  const ore = game.blocksByName[`${itemName.replace(/^raw_|_ingot$|_lazuli$/, "")}_ore`];
  const tools = (ore ?? game.blocksByName[itemName])?.harvestTools ?? {};
  return PICKAXES_WEAKEST_FIRST.find((pickaxe) => game.itemsByName[pickaxe].id in tools)?.replace("_pickaxe", "");
}

/**
 * @param {Game} game
 * @param {import("minecraft-data").Entity} mob
 */
function mobFacts(game, mob) {
  const drops = (game.entityLoot?.[mob.name]?.drops ?? []).flatMap((drop) => game.itemsByName[drop.item] ?? []);
  const names = new Set(drops.map((item) => pluralOf(nameOf(item))));
  return { hostile: categoryOf(game, mob) === "Hostile mobs", drops: listOf([...names].slice(0, MAX_LISTED), "and") };
}

/**
 * The data for 1.17 and 1.18 has no categories, so older versions borrow those of 1.19.
 * @param {Game} game
 * @param {import("minecraft-data").Entity} entity
 */
function categoryOf(game, entity) {
  const source = game.version["<"]("1.19") ? minecraftData("1.19") : game;
  return source.entitiesByName[entity.name]?.category;
}
