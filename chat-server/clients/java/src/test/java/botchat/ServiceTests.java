package botchat;

import static botchat.Game.one;
import static botchat.Game.only;
import static botchat.Tests.equal;
import static botchat.Tests.test;
import static botchat.Tests.until;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/** Java's builders, outputs and service clock. What all clients share is in cases.yaml. */
final class ServiceTests {
    private final Service service;

    ServiceTests(Service service) {
        this.service = service;
    }

    void run() {
        test("every event and field is accepted", this::everyEvent);
        test("a NaN gets only its own event refused", this::badEvent);
        test("the service can keep time", this::serviceClock);
        test("the outputs of NPCs and alerts have their fields", this::outputFields);
    }

    private void everyEvent() throws Exception {
        try (BotChat chat = join(service.options("every"))) {
            List.of(Event.host().actions("follow").places("lumbridge").setting("earshot", 10).seed(-1),
                    Event.host().price("logs", 30).price("coal", null),
                    Event.bot("c").name("Oak").tile(1.5, 2, 1).room("inn").combatLevel(3).item("logs", 2)
                            .activity("skill", "mining").fact("quests_done", List.of("a")).persona("slang", 0.5)
                            .ignores("p").actions("follow").places("lumbridge"),
                    Event.bot("c").name(null).item("logs", null).remove("tile"),
                    Event.moves().step("c", 1.5, 2).step("c", 3, 4, 1),
                    Event.gameEvent("level_up", "p").arg("skill", "mining").arg("level", 2).heardBy("c"),
                    Event.quickChat("p", 127, new byte[] {0}).text("My level").heardBy("c"),
                    Event.actionFailed("b", "p", "follow").arg("far", true).channel("public"),
                    Event.actionEnded("b", "follow").reason("lost").channel("public"),
                    Event.tick().count(100).now(OffsetDateTime.parse("2026-03-02T12:00+01:00")),
                    Event.leave("c"), Event.raw("{\"type\":\"forget\",\"id\":\"c\"}")).forEach(chat::send);
            equal(List.of(), only(ErrorOutput.class, settle(chat)));
            chat.send(Event.host().setting("speech", "quick_chat"));
            SayOutput say = only(SayOutput.class, ask(chat)).get(0);
            equal(new Phrase(127, new byte[] {0}, new byte[] {45}), say.quickChat());
            equal("clan", say.channel());
            chat.send(Event.reset());
            equal("unknown_actor", only(ErrorOutput.class, ask(chat)).get(0).code());
        }
    }

    private void badEvent() throws Exception {
        try (BotChat chat = join(service.options("bad"))) {
            Event bad = Event.bot("c").tile(Double.NaN, 0);
            chat.send(bad);
            List<BotOutput> outputs = ask(chat);
            equal(List.of(bad.toString()), only(ErrorOutput.class, outputs).stream().map(r -> r.event()).toList());
            saysLevel(45, outputs);
            equal(1L, chat.status().connectionCount());
        }
    }

    private void serviceClock() throws Exception {
        try (BotChat chat = join(service.options("clock").serviceClock())) {
            chat.send(Event.chat("p", "whats your mining level").to("b"));
            List<BotOutput> outputs = new ArrayList<>();
            until("a reply", () -> outputs.addAll(chat.pollAll()));
            saysLevel(45, outputs);
        }
    }

    private void outputFields() throws Exception {
        try (Game game = new Game(service.options("fields"))) {
            game.send(Event.npc("wizard").room("study").tile(1, 2), Event.resetCase("p", "pie"),
                    Event.grant("p").flags("bell_rung").clues("crumbs"), Event.grant("p").clearFlags("bell_rung"),
                    Game.TRADE, Event.chat("p", "i want to kill myself").to("b").channel("clan"));
            game.awaitRepeats();
            List<BotOutput> outputs = game.settle();
            equal(List.of(), only(ErrorOutput.class, outputs));
            equal("p/wizard/trade/1", one(ActionOutput.class, outputs).key().split("@")[0]);
            AlertOutput alert = one(AlertOutput.class, outputs);
            equal(List.of("p", "distress", "clan"), List.of(alert.from(), alert.kind(), alert.channel()));
        }
    }

    private static BotChat join(Options options) throws InterruptedException {
        BotChat chat = BotChat.connect(options);
        chat.send(Event.bot("b").name("Iron Ivy").level("mining", 45).persona("typing", 0).persona("helpfulness", 1));
        chat.send(Event.player("p"));
        equal(true, chat.awaitConnected(Duration.ofSeconds(20)));
        settle(chat);
        return chat;
    }

    private static List<BotOutput> ask(BotChat chat) throws InterruptedException {
        chat.send(Event.chat("p", "whats your mining level").to("b").channel("clan"));
        // The chat may have to wait for the player's record to load.
        Thread.sleep(300);
        chat.send(Event.tick().count(20));
        return settle(chat);
    }

    /** The outputs of everything sent so far. The refusal of a marker shows that they have all come. */
    private static List<BotOutput> settle(BotChat chat) throws InterruptedException {
        Event marker = Event.raw("{\"type\":\"marker\"}");
        List<BotOutput> outputs = new ArrayList<>();
        until("room in the queue", () -> chat.send(marker));
        until("the marker", () -> outputs.addAll(chat.pollAll()) && outputs.removeIf(
                output -> output instanceof ErrorOutput refusal && marker.toString().equals(refusal.event())));
        outputs.addAll(chat.pollAll());
        return outputs;
    }

    private static void saysLevel(int level, List<BotOutput> outputs) {
        List<SayOutput> lines = only(SayOutput.class, outputs);
        if (lines.size() != 1 || !lines.get(0).text().contains(String.valueOf(level))) {
            throw new AssertionError("expected one line with " + level + ", but got " + outputs);
        }
    }
}
