// Runs a flying-squid server on a free loopback port, and prints the port. Its argument is the game's version.

import squid from "flying-squid";
import defaults from "flying-squid/config/default-settings.json" with { type: "json" };
import { addBeds, addChatLayouts, addThrottle, registriesWithRawChat } from "./paper.js";

const OUTSIDE_WINDOW = -999;
const THROW_DISTANCE = 3;

const registryCodec = registriesWithRawChat(process.argv[2]);
const server = squid.createMCServer({
  ...defaults,
  host: "127.0.0.1",
  port: 0,
  version: process.argv[2],
  registryCodec,
  "online-mode": false,
  "everybody-op": true,
  "view-distance": 3,
  gameMode: 0,
  logging: false,
  noConsoleOutput: true,
  worldFolder: undefined,
  kickTimeout: 120_000,
  generation: { name: "superflat", options: { biome: "desert" } },
});

addChatLayouts(server, registryCodec);
addThrottle(server);
addBeds(server);

// flying-squid has no whispers, so this adds Minecraft's own command, with its wording.
server.commands.add({
  base: "tell",
  parse: (args) => /^(\S+) (.+)$/.exec(args) ?? false,
  action([, name, text], { player }) {
    server.getPlayer(name)?.chat(`${player.username} whispers to you: ${text}`);
    player.chat(`You whisper to ${name}: ${text}`);
  },
});

// Without these two repairs, flying-squid's players cannot see each other.
server.on("newPlayer", (player) => {
  player.entityType = server.registry.entitiesByName.player.id;
  // It sends the player list to everyone but the newcomer.
  const sendToOthers = server._sendPlayerList;
  server._sendPlayerList = (newcomer) => {
    sendToOthers(newcomer);
    sendToOthers({ _writeOthers: (name, packet) => newcomer._client.write(name, packet) });
  };
});

// flying-squid picks items up, but loses what is thrown out of the inventory window. This lands it in front of the thrower.
server.on("newPlayer", (player) => {
  // Its sound for a pickup is a packet that no client can read.
  player.playSoundAtSelf = () => {};
  player._client.prependListener("window_click", (click) => {
    // Older clients wait for each click to be confirmed.
    if (click.action !== undefined) player._client.write("transaction", { windowId: click.windowId, action: click.action, accepted: true });
    // Newer clients do not say what they click on, which flying-squid relies on.
    click.item = player.inventory.slots[click.slot];
    const stack = player.inventory.selectedItem;
    if (click.slot !== OUTSIDE_WINDOW || !stack) return;
    const yaw = (player.yaw / 128) * Math.PI;
    const landing = player.position.offset(-THROW_DISTANCE * Math.sin(yaw), 0.25, THROW_DISTANCE * Math.cos(yaw));
    // A pickup adds only one item, whatever the entity's count.
    for (let left = click.mouseButton === 0 ? stack.count : 1; left > 0; left--) {
      server.spawnObject(server.registry.entitiesByName.item.id, player.world, landing, { itemId: stack.type, pickupTime: 2000 });
    }
  });
});

server.on("ready", () => console.log(`\nport ${server.listeningPort}`));
