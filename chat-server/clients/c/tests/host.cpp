// Uses every call as a game would, and as a careless one would.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include "botchat.h"

namespace {

char *error = nullptr;

std::string take(char *text) {
    std::string copy = text ? text : "";
    botchat_string_free(text);
    return copy;
}

void expect(const std::string &text, const std::string &part) {
    if (text.find(part) == std::string::npos) {
        std::fprintf(stderr, "expected `%s` in `%s`\n", part.c_str(), text.c_str());
        std::exit(1);
    }
}

void expect_failure(bool has_succeeded, const std::string &cause) {
    expect(has_succeeded ? "success" : take(error), cause);
}

std::string send(BotchatEngine *engine, const std::string &events) {
    return take(botchat_engine_handle(engine, events.c_str(), nullptr));
}

std::string ask(BotchatEngine *engine, const std::string &text) {
    return send(engine, R"([{"type":"chat","from":"p","text":")" + text + R"("},{"type":"tick","count":20}])");
}

void test_a_conversation_outlives_a_snapshot_and_a_reload(BotchatContent *content) {
    BotchatEngine *engine = botchat_engine_new(content, 1, R"({"markup":"minecraft","tick_ms":500.0})", &error);
    expect(send(engine, R"({"type":"bot","id":"b","name":"§aIvy","levels":{"mining":45,"fishing":12}})"), "[]");
    expect(send(engine, R"([{"type":"dance"},{"type":"player","id":"p"}])"), R"("type":"error")");
    expect(ask(engine, "§6ivy §rwhats ur mining lvl"), "45");

    const std::string snapshot = take(botchat_engine_snapshot(engine, &error));
    botchat_engine_free(engine);
    engine = botchat_engine_restore(content, snapshot.c_str(), &error);
    expect(botchat_engine_set_content(engine, content, &error) ? "swapped" : take(error), "swapped");
    std::thread other([engine] {
        for (int count = 0; count < 100; count++) expect(send(engine, R"({"type":"player","id":"q"})"), "[]");
    });
    expect(ask(engine, "and fishing?"), "12");
    other.join();
    botchat_engine_free(engine);
}

void test_a_bot_that_moves_into_earshot_answers(BotchatContent *content) {
    BotchatEngine *engine = botchat_engine_new(content, 1, nullptr, &error);
    send(engine, R"({"type":"bot","id":"b","name":"Ivy","levels":{"mining":45},"tile":{"x":500,"y":0}})");
    send(engine, R"({"type":"player","id":"p","tile":{"x":0,"y":0}})");
    expect(ask(engine, "ivy whats ur mining lvl"), "[]");
    expect(send(engine, R"({"type":"moves","steps":[["b",40,40,1],["p",41.5,40,1]]})"), "[]");
    expect(ask(engine, "ivy whats ur mining lvl"), "45");
    botchat_engine_free(engine);
}

void test_bad_input_gets_a_message(BotchatContent *content) {
    expect_failure(botchat_content_load(R"({"packs":["no-such-folder"]})", &error), "no-such-folder");
    expect_failure(botchat_content_load(R"({"pack":[]})", &error), "did you mean `packs`");
    expect_failure(botchat_engine_new(nullptr, 1, nullptr, &error), "`content` is NULL");
    expect_failure(botchat_engine_new(content, 1, R"({"tick_ms":0})", &error), "tick_ms is 0");
    expect_failure(botchat_engine_new(content, 1, R"({"\u0000":0})", &error), "unknown setting");
    expect_failure(botchat_engine_restore(content, "{", &error), "damaged");
    expect_failure(botchat_engine_snapshot(nullptr, &error), "`engine` is NULL");

    BotchatEngine *engine = botchat_engine_new(content, 1, nullptr, nullptr);
    expect_failure(botchat_engine_handle(engine, nullptr, &error), "`events` is NULL");
    expect_failure(botchat_engine_handle(engine, "[\xff]", &error), "not UTF-8");
    expect_failure(botchat_engine_handle(engine, "[{", &error), "cannot be read");
    expect_failure(botchat_engine_set_content(engine, nullptr, &error), "`content` is NULL");
    botchat_engine_free(engine);
    botchat_engine_free(nullptr);
    botchat_content_free(nullptr);
}

}  // namespace

int main() {
    BotchatContent *content = botchat_content_load(R"({"model_cache":"models"})", &error);
    expect(content ? "loaded" : take(error), "loaded");
    test_a_conversation_outlives_a_snapshot_and_a_reload(content);
    test_a_bot_that_moves_into_earshot_answers(content);
    test_bad_input_gets_a_message(content);
    botchat_content_free(content);
    std::puts("The C++ host passed");
}
