//! What each command's `--help` says after its options.

pub const PLAY: &str = "\
Open the address that it prints. Saving a file in a --pack folder reloads it, and lines that you
teach go to the last pack.

Example:
  botchat play --pack my-pack";

pub const NEW: &str = "\
Example:
  botchat new my-pack";

pub const CHAT: &str = "\
Type /why to see how a line was answered, and /help for the rest. Piped lines work too, and each
waits for its reply.

Examples:
  botchat chat --pack my-pack
  botchat chat --set tick_ms=1 --set beat_ms=1 < lines.txt
  botchat chat --builtin base --pack space --scene dock";

pub const CONSOLE: &str = "\
Each line gives its intent, the confidence, the words that the model saw, and its entities.

Example:
  echo \"whats ur minnig lvl?\" | botchat console --json";

pub const REPLAY: &str = "\
Outputs are JSON Lines too, and come only with a tick: {\"type\":\"tick\",\"count\":10}.
`botchat schema messages` describes both.

Example:
  botchat replay events.jsonl --seed 7 --strict";

pub const TRAIN: &str = "\
Every command trains when it must; this only does it ahead of time.

Example:
  botchat train --pack my-pack --model-cache /var/cache/botchat";

pub const EVALUATE: &str = "\
A file has rows of an intent, a tab and a text; or it is a *.intents.toml file.

Examples:
  botchat evaluate --pack my-pack --folds 5 --html report.html
  botchat evaluate --pack my-pack --test lines.tsv --min-accuracy 0.85";

pub const CHECK: &str = "\
It fails on an error, a mistake or a failed test, but not on a warning.

Examples:
  botchat check --pack my-pack
  botchat check --pack my-pack --graph wizard";

pub const IMPORT: &str = "\
Then pass that pack as --pack to other commands.

Examples:
  botchat import cache path/to/cache --out my-pack
  botchat import void path/to/data --out my-pack
  botchat import world world.json --out my-pack";

pub const DUMP_QUICK_CHAT: &str = "\
Example:
  botchat dump-quick-chat --pack my-pack";

pub const SERVE: &str = "\
Send a JSON array of events to POST /v1/worlds/NAME/events, or over a WebSocket to
/v1/worlds/NAME/socket. `botchat schema openapi` describes every route.

Example:
  botchat serve --pack my-pack --store memory.sqlite";

pub const SCHEMA: &str = "\
Example:
  botchat schema openapi > openapi.json";

pub const COMPLETIONS: &str = "\
Examples:
  botchat completions bash > ~/.local/share/bash-completion/completions/botchat
  botchat completions fish > ~/.config/fish/completions/botchat.fish";

pub const DUMP_PACKS: &str = "\
The copy is not loaded. To change something, use its name in a pack of your own.

Example:
  botchat dump-packs built-in";
