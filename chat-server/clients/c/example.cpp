// A small host: one question to a bot, and one trade with an NPC.
#include <chrono>
#include <cstdio>
#include <regex>
#include <string>

#include "botchat.h"

int main() {
    char *error = nullptr;
    const char *packs = R"({"builtin": ["base", "runescape", "demo"], "model_cache": "models"})";
    BotchatContent *content = botchat_content_load(packs, &error);
    BotchatEngine *engine = content ? botchat_engine_new(content, 1, nullptr, &error) : nullptr;
    botchat_content_free(content);
    const auto send = [&](const std::string &events) {
        char *json = error ? nullptr : botchat_engine_handle(engine, events.c_str(), &error);
        const std::string outputs = json ? json : "";
        botchat_string_free(json);
        return outputs;
    };

    // The keys of trades and rewards must differ from those of every other world, and of every earlier run.
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    send(R"({"type": "host", "acks": true, "key_scope": "main-)" + std::to_string(now) + R"("})");
    const std::string outputs = send(R"([
        {"type": "bot", "id": "b1", "name": "Iron Ivy", "levels": {"mining": 45}},
        {"type": "player", "id": "p1", "items": {"bread": 1}},
        {"type": "npc", "id": "tobrik", "tile": {"x": 3204, "y": 3200}},
        {"type": "moves", "steps": [["b1", 3200, 3201], ["p1", 3204, 3199]]},
        {"type": "chat", "from": "p1", "text": "ivy whats ur mining lvl?"},
        {"type": "interact", "from": "p1", "to": "tobrik", "verb": "give", "value": "bread"},
        {"type": "tick", "count": 5}
    ])");

    // A real game parses the JSON, and saves the trade with its key before it sends the ack.
    if (std::smatch key; std::regex_search(outputs, key, std::regex(R"("key":("p1/[^"]+"))"))) {
        send(R"({"type": "ack", "keys": [)" + key.str(1) + "]}");
    }

    const bool has_failed = error != nullptr;
    std::puts(has_failed ? error : outputs.c_str());
    botchat_string_free(error);
    botchat_engine_free(engine);
    return has_failed;
}
