// Adds to flying-squid what a real server does with chat, logins and beds. Commands switch each part on.

import minecraftData from "minecraft-data";

const THROTTLE_MS = 4000;
const RAW_TYPE = "paper:raw";

const string = (value) => ({ type: "string", value });
const compound = (value) => ({ type: "compound", value });
const strings = (value) => ({ type: "list", value: { type: "string", value } });

/** The version's registries, with the chat type that Paper uses for a plugin's layout. */
export function registriesWithRawChat(version) {
  const registries = structuredClone(minecraftData(version).loginPacket?.dimensionCodec);
  const layout = compound({ translation_key: string("%s"), parameters: strings(["content"]) });
  registries?.["minecraft:chat_type"]?.entries.push({ key: RAW_TYPE, value: compound({ chat: layout, narration: layout }) });
  return registries;
}

function addCommand(server, base, action) {
  server.commands.add({ base, parse: (args) => [args], action: ([args], { player }) => void action(args, player) });
}

/**
 * `/layout KIND FORMAT` sets how chat is sent. In FORMAT, NAME and TEXT stand for the speaker and their line.
 * KIND is `system`, or a chat type. Before 1.19 it is a translation key, or `player` for a whole line with a UUID.
 */
export function addChatLayouts(server, registries) {
  let layout;
  addCommand(server, "layout", (args, player) => {
    const [kind, ...words] = args.split(" ");
    layout = { kind, format: words.join(" ") };
    player.chat("Layout set");
  });

  function send(hearer, speaker, text) {
    const shown = layout.format.replace("NAME", speaker.username).replace("TEXT", text);
    if (layout.kind === "system") return hearer.chat(shown);
    if (!server.supportFeature("signedChat")) {
      const message = layout.kind === "player" ? { text: shown } : { translate: layout.kind, with: [shown, text] };
      const position = layout.kind.startsWith("commands.") ? 1 : 0;
      return hearer._client.write("chat", { message: JSON.stringify(message), position, sender: speaker.uuid });
    }
    const isRaw = layout.kind === RAW_TYPE;
    hearer._client.write("player_chat", {
      senderUuid: speaker.uuid,
      index: 0,
      plainMessage: text,
      timestamp: BigInt(Date.now()),
      salt: 0n,
      previousMessages: [],
      unsignedChatContent: isRaw ? string(shown) : undefined,
      filterType: 0,
      type: { chatType: registries["minecraft:chat_type"].entries.findIndex(({ key }) => key === layout.kind) },
      networkTargetName: string(hearer.username),
      networkName: string(isRaw ? speaker.username : shown),
    });
  }

  server.on("newPlayer", (speaker) => {
    speaker.on("chat_cancel", ({ text }, cancel) => {
      if (!layout) return;
      cancel();
      for (const hearer of server.players) send(hearer, speaker, text);
    });
  });
}

/** `/throttle` switches this on or off: a login is refused if the last attempt, refused or not, was under four seconds ago. */
export function addThrottle(server) {
  let isOn = false;
  let lastAttemptAt = -Infinity;
  addCommand(server, "throttle", () => (isOn = !isOn));
  server._server.on("connection", (client) => {
    client.prependListener("login_start", () => {
      if (isOn && performance.now() - lastAttemptAt < THROTTLE_MS) client.end("Connection throttled!");
      lastAttemptAt = performance.now();
    });
  });
}

/** `/bed` gets into bed or out of it. The night passes once everyone who is no spectator is in bed. */
export function addBeds(server) {
  const sleepers = new Set();

  function announce() {
    const neededCount = server.players.filter(({ gameMode }) => gameMode !== 3).length;
    if (sleepers.size >= neededCount) {
      sleepers.clear();
      server.setTime(0);
      return server.broadcast("Good morning");
    }
    const content = compound({ translate: string("sleep.players_sleeping"), with: strings([`${sleepers.size}`, `${neededCount}`]) });
    server._writeAll("system_chat", { content, isActionBar: true });
  }

  addCommand(server, "bed", (_, player) => {
    if (!sleepers.delete(player)) sleepers.add(player);
    if (server.supportFeature("chatPacketsUseNbtComponents")) return announce();
    const pose = { key: 6, type: 18, value: sleepers.has(player) ? 2 : 0 };
    player._writeOthers("entity_metadata", { entityId: player.id, metadata: [pose] });
  });
  server.on("newPlayer", (player) => {
    player._client.on("end", () => setImmediate(() => sleepers.size > 0 && server.supportFeature("signedChat") && announce()));
  });
}
