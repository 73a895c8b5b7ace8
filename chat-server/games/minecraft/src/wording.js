// Writes the names of things as players do.

/** The last words of names that take no ending after a number: "8 cobblestone", "3 wheat", "2 salmon". */
const UNCOUNTED_NOUNS = new Set(
  `air amethyst andesite armor bamboo basalt bedrock beef blackstone bread breath calcite cane charcoal chicken clay coal
  cobblestone cod concrete copper coral cream debris deepslate diorite dirt dripstone dust dye elytra farmland fish flesh flint
  frogspawn fruit glass glowstone gold granite grass gravel gunpowder honeycomb hyphae ice iron kelp lazuli leather lichen litter
  meal mosaic moss mud mutton mycelium netherrack nylium obsidian ore paper podzol powder prismarine pufferfish quartz rabbit
  salmon sand sandstone scaffolding sculk seagrass snow soil steel stone string sugar terracotta tnt tuff wart wheat wood wool`.split(
    /\s+/,
  ),
);
const IRREGULAR_PLURALS = new Map([
  ["bookshelf", "bookshelves"],
  ["cactus", "cacti"],
  ["dripleaf", "dripleaves"],
  ["foot", "feet"],
  ["fungus", "fungi"],
  ["potato", "potatoes"],
  ["shelf", "shelves"],
]);
/** The word that takes the ending: the last, or the one before "of" as in "eyes of ender". */
const HEAD_WORD = /[a-z']+(?= (?:of|on|with|and) |$)/;

/** @param {{ displayName: string }} thing */
export function nameOf(thing) {
  return thing.displayName.toLowerCase();
}

/** @param {string} name */
export function pluralOf(name) {
  return name.replace(HEAD_WORD, (word) => {
    if (UNCOUNTED_NOUNS.has(word)) return word;
    const irregular = IRREGULAR_PLURALS.get(word);
    if (irregular) return irregular;
    if (/(ss|x|ch|sh)$/.test(word)) return `${word}es`;
    return word.endsWith("s") ? word : `${word.replace(/(?<![aeiou])y$/, "ie")}s`;
  });
}

/**
 * Returns the name for one of a thing, as some names are plural already: "oak planks", "sweet berries".
 * @param {string} name
 */
export function singularOf(name) {
  if (/\b(boots|leggings|pants|shears)$/.test(name)) return `pair of ${name}`;
  return name.replace(/berries$/, "berry").replace(/\b(bean|brick|crystal|petal|plank|seed|tile|vine)s$/, "$1");
}

/**
 * Returns "a, b and c", or nothing for an empty list.
 * @param {string[]} names
 * @param {"and" | "or"} word
 */
export function listOf(names, word) {
  const type = word === "and" ? "conjunction" : "disjunction";
  return new Intl.ListFormat("en-GB", { type }).format(names) || undefined;
}
