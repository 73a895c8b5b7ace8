// Reads Minecraft's text components.

import prismarineChat from "prismarine-chat";

// The package's types declare a `default` that it does not have, and do not say that it takes a registry.
const loadChatMessage = /** @type {(registry: object) => typeof import("prismarine-chat").ChatMessage} */ (
  /** @type {unknown} */ (prismarineChat)
);

/**
 * Returns a component's plain text. One of the game's own messages also has a translation key, and arguments.
 * @param {import("mineflayer").Bot} connection
 * @param {string | null | undefined} component As a packet has it.
 * @returns {{ text: string, key?: string, args: string[] }}
 */
export function readComponent(connection, component) {
  if (!component) return { text: "", args: [] };
  const message = loadChatMessage(connection.registry).fromNotch(component);
  const args = "with" in message && Array.isArray(message.with) ? message.with.map(String) : [];
  return { text: String(message), key: message.translate, args };
}
