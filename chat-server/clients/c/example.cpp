// The smallest host: one bot, one player, one question.
#include <cstdio>

#include "botchat.h"

int main() {
    char *error = nullptr;
    BotchatContent *content = botchat_content_load(R"({"model_cache": "models"})", &error);
    BotchatEngine *engine = content ? botchat_engine_new(content, 1, nullptr, &error) : nullptr;
    botchat_content_free(content);
    char *outputs = !engine ? nullptr : botchat_engine_handle(engine, R"([
        {"type": "bot", "id": "b1", "name": "Iron Ivy", "levels": {"mining": 45}},
        {"type": "player", "id": "p1"},
        {"type": "moves", "steps": [["b1", 3200, 3201], ["p1", 3204, 3199]]},
        {"type": "chat", "from": "p1", "text": "ivy whats ur mining lvl?"},
        {"type": "tick", "count": 5}
    ])", &error);

    const bool has_failed = outputs == nullptr;
    std::puts(has_failed ? error : outputs);
    botchat_string_free(outputs);
    botchat_string_free(error);
    botchat_engine_free(engine);
    return has_failed;
}
