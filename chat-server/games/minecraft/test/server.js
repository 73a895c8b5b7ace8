// Runs a flying-squid server on a free loopback port, and prints the port. Its argument is the game's version.

import squid from "flying-squid";
import defaults from "flying-squid/config/default-settings.json" with { type: "json" };

const server = squid.createMCServer({
  ...defaults,
  host: "127.0.0.1",
  port: 0,
  version: process.argv[2],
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

server.on("ready", () => console.log(`\nport ${server.listeningPort}`));
