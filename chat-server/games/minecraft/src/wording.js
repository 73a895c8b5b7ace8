// Writes the names of things as players do.

// Most things in Minecraft are not counted with an "s": "8 cobblestone", "3 wheat".
const COUNTED_NOUNS = new Set(
  `apple arrow axe ball bed block boat bone book bottle bow bowl brick bucket carrot chest cookie diamond door egg emerald
  eye feather fence furnace hoe ingot ladder lantern log membrane mushroom nugget pearl pickaxe pumpkin rail rod sapling
  scrap shard shell shovel slab slimeball snowball stick sword tear`.split(/\s+/),
);

/** @param {{ displayName: string }} thing */
export function nameOf(thing) {
  return thing.displayName.toLowerCase();
}

/** @param {string} name */
export function pluralOf(name) {
  const lastWord = name.slice(name.lastIndexOf(" ") + 1);
  if (name.includes(" of ")) return name.replace(/^(block|eye) of /, "$1s of ");
  if (lastWord === "torch" || lastWord === "potato") return `${name}es`;
  return COUNTED_NOUNS.has(lastWord) ? `${name}s` : name;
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
