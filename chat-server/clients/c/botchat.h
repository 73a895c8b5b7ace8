// The botchat engine as a C library. cbindgen writes this file from src/lib.rs.
//
// Every string is UTF-8 and ends with a zero. A call that fails returns NULL or false, and unless `error`
// is NULL it stores a message there. Free each string that a call gives you with botchat_string_free.
// Any thread may make a call; calls on one engine take turns.

#ifndef BOTCHAT_H
#define BOTCHAT_H

#include <stdbool.h>
#include <stdint.h>

// Packs, and the model that was trained on them. Any number of engines can share one.
typedef struct BotchatContent BotchatContent;

// One world's chat.
typedef struct BotchatEngine BotchatEngine;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Loads packs, and trains the model unless it is cached. `options` is NULL for the built-in packs, or a JSON
// object with any of `builtin` (a list of names), `packs` (a list of folders) and `model_cache` (a folder).
//
// # Safety
// `options` is NULL or a string, and `error` is NULL or may be written to.
struct BotchatContent *botchat_content_load(const char *options,
                                            char **error);

// Frees content. Engines that use it go on working.
//
// # Safety
// `content` is NULL, or came from `botchat_content_load` and is not used again.
void botchat_content_free(struct BotchatContent *content);

// Makes an empty world. `settings` is NULL, or a JSON object of the settings to change.
//
// # Safety
// `content` is NULL or not yet freed, `settings` is NULL or a string, and `error` is NULL or may be written to.
struct BotchatEngine *botchat_engine_new(const struct BotchatContent *content,
                                         uint64_t seed,
                                         const char *settings,
                                         char **error);

// Takes one event or a JSON array of them, and returns a JSON array of outputs. An event that is refused
// becomes an `error` output, and spoils no other.
//
// # Safety
// `engine` is NULL or not yet freed, `events` is NULL or a string, and `error` is NULL or may be written to.
char *botchat_engine_handle(const struct BotchatEngine *engine,
                            const char *events,
                            char **error);

// Swaps an engine's content, and keeps its conversations.
//
// # Safety
// `engine` and `content` are NULL or not yet freed, and `error` is NULL or may be written to.
bool botchat_engine_set_content(const struct BotchatEngine *engine,
                                const struct BotchatContent *content,
                                char **error);

// Returns the whole world as JSON, for `botchat_engine_restore`.
//
// # Safety
// `engine` is NULL or not yet freed, and `error` is NULL or may be written to.
char *botchat_engine_snapshot(const struct BotchatEngine *engine, char **error);

// Makes an engine that carries on from a snapshot.
//
// # Safety
// `content` is NULL or not yet freed, `snapshot` is NULL or a string, and `error` is NULL or may be written to.
struct BotchatEngine *botchat_engine_restore(const struct BotchatContent *content,
                                             const char *snapshot,
                                             char **error);

// Frees an engine.
//
// # Safety
// `engine` is NULL, or came from this library and is not used again.
void botchat_engine_free(struct BotchatEngine *engine);

// Frees outputs, a snapshot or an error's message.
//
// # Safety
// `string` is NULL, or came from this library, is unchanged and is not used again.
void botchat_string_free(char *string);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BOTCHAT_H */
