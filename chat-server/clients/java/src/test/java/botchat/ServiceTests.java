package botchat;

import static botchat.Game.only;
import static botchat.Tests.equal;
import static botchat.Tests.test;
import static botchat.Tests.until;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/** The client against the real service. Each test has a world of its own. */
final class ServiceTests {
    private final Service service;

    ServiceTests(Service service) {
        this.service = service;
    }

    void run() {
        test("every event and field is accepted", this::everyEvent);
        test("a bad event is named, and the others apply", this::badEvent);
        test("the service can keep time", this::serviceClock);
        test("a wrong token is reported", this::wrongToken);
        test("a full queue loses no change to the roster", this::fullQueue);
        test("unknown_actor restores a lost roster", this::lostRoster);
        test("an actor that the service refuses causes no restore", this::refusedActor);
        test("a silent service is noticed", this::silence);
        test("a kill and a restart keep the roster, and no chat", this::restart);
    }

    private void everyEvent() throws Exception {
        try (BotChat chat = join(service.options("every"))) {
            List.of(Event.host().actions("follow").places("lumbridge").setting("earshot", 10).seed(-1),
                    Event.bot("c").name("Oak").tile(1.5, 2, 1).room("inn").combatLevel(3).item("logs", 2)
                            .activity("skill", "mining").fact("quests_done", List.of("a")).persona("slang", 0.5)
                            .ignores("p").actions("follow").places("lumbridge"),
                    Event.bot("c").name(null).item("logs", null).remove("tile"),
                    Event.gameEvent("level_up", "p").arg("skill", "mining").arg("level", 2).heardBy("c"),
                    Event.quickChat("p", 127, new byte[] {0}).text("My level").heardBy("c"),
                    Event.actionFailed("b", "p", "follow").arg("far", true).channel("public"),
                    Event.tick().count(100).now(OffsetDateTime.parse("2026-03-02T12:00+01:00")),
                    Event.leave("c"), Event.raw("{\"type\":\"forget\",\"id\":\"c\"}")).forEach(chat::send);
            equal(List.of(), only(Output.Refusal.class, settle(chat)));
            chat.send(Event.host().setting("speech", "quick_chat"));
            Output.Say say = only(Output.Say.class, ask(chat)).get(0);
            equal(new Output.Phrase(127, new byte[] {0}, new byte[] {45}), say.quickChat());
            equal("clan", say.channel());
            chat.send(Event.reset());
            equal("unknown_actor", only(Output.Refusal.class, ask(chat)).get(0).code());
        }
    }

    private void badEvent() throws Exception {
        try (BotChat chat = join(service.options("bad"))) {
            Event bad = Event.bot("c").tile(Double.NaN, 0);
            chat.send(bad);
            chat.send(Event.player("q").name("half \ud83d"));
            List<Output> outputs = ask(chat);
            equal(List.of(bad.toString()), only(Output.Refusal.class, outputs).stream().map(r -> r.event()).toList());
            saysLevel(45, outputs);
            equal(1L, chat.status().connectionCount());
        }
    }

    private void serviceClock() throws Exception {
        try (BotChat chat = join(service.options("clock").serviceClock())) {
            chat.send(Event.chat("p", "whats your mining level").to("b"));
            List<Output> outputs = new ArrayList<>();
            until("a reply", () -> outputs.addAll(chat.poll()));
            saysLevel(45, outputs);
        }
    }

    private void wrongToken() throws Exception {
        try (BotChat chat = BotChat.connect(service.options("token").token("wrong"))) {
            until("a failure", () -> chat.status().lastFailure() != null);
            equal("refused with HTTP status 401", chat.status().lastFailure());
        }
    }

    private void fullQueue() throws Exception {
        try (BotChat chat = join(service.options("full").capacity(8, 100))) {
            service.signal("STOP");
            for (int level = 1; level <= 99; level++) {
                chat.send(Event.bot("b").level("mining", level));
            }
            service.signal("CONT");
            settle(chat);
            saysLevel(99, ask(chat));
        }
    }

    private void lostRoster() throws Exception {
        try (BotChat chat = join(service.options("lost"))) {
            service.post("lost", "[{\"type\":\"leave\",\"id\":\"p\"}]");
            equal("unknown_actor", only(Output.Refusal.class, ask(chat)).get(0).code());
            saysLevel(45, ask(chat));
        }
    }

    private void refusedActor() throws Exception {
        try (BotChat chat = join(service.options("refused"))) {
            chat.send(Event.host().setting("max_actors", 2));
            chat.send(Event.player("extra"));
            chat.send(Event.chat("p", "whats your mining level").to("b"));
            chat.send(Event.chat("extra", "hi"));
            chat.send(Event.chat("stranger", "hi"));
            equal(3, only(Output.Refusal.class, settle(chat)).size());
            // A restore would have dropped the waiting reply.
            chat.send(Event.tick().count(20));
            saysLevel(45, settle(chat));
        }
    }

    private void silence() throws Exception {
        try (BotChat chat = join(service.options("silent").timeout(Duration.ofSeconds(1)))) {
            service.signal("STOP");
            try {
                until("the silence to be noticed", () -> !chat.status().connected());
            } finally {
                service.signal("CONT");
            }
            until("a new connection", () -> chat.status().connected());
            saysLevel(45, ask(chat));
        }
    }

    private void restart() throws Exception {
        try (BotChat chat = join(service.options("restart"))) {
            chat.send(Event.chat("p", "hello").to("b"));
            settle(chat);
            service.kill();
            until("the kill to be noticed", () -> !chat.status().connected());
            equal(false, chat.send(Event.chat("p", "bye").to("b")));
            equal(List.of(), chat.poll());
            // Together these are several times the body limit.
            for (int i = 0; i < 20_000; i++) {
                chat.send(Event.player("crowd-" + i).tile(i, 9000));
            }
            chat.send(Event.bot("b").level("mining", 46).persona("no_such_trait", 1));
            chat.send(Event.forget("crowd-0"));
            equal(List.of("crowd-0"), chat.unconfirmedForgets());

            service.start();
            until("a new connection", () -> chat.status().connected());
            equal(List.of(), chat.unconfirmedForgets());
            chat.send(Event.gameEvent("death", "crowd-19999").heardBy());
            chat.send(Event.gameEvent("death", "crowd-0").heardBy());
            List<Output> outputs = ask(chat);
            saysLevel(46, outputs);
            equal(List.of("invalid", "unknown_actor"),
                    only(Output.Refusal.class, outputs).stream().map(Output.Refusal::code).toList());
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

    private static List<Output> ask(BotChat chat) throws InterruptedException {
        chat.send(Event.chat("p", "whats your mining level").to("b").channel("clan"));
        // The chat may have to wait for the player's record to load.
        Thread.sleep(300);
        chat.send(Event.tick().count(20));
        return settle(chat);
    }

    /** The outputs of everything sent so far. The refusal of a marker shows that they have all come. */
    private static List<Output> settle(BotChat chat) throws InterruptedException {
        Event marker = Event.raw("{\"type\":\"marker\"}");
        List<Output> outputs = new ArrayList<>();
        until("room in the queue", () -> chat.send(marker));
        until("the marker", () -> outputs.addAll(chat.poll()) && outputs.removeIf(
                output -> output instanceof Output.Refusal refusal && marker.toString().equals(refusal.event())));
        outputs.addAll(chat.poll());
        return outputs;
    }

    private static void saysLevel(int level, List<Output> outputs) {
        List<Output.Say> lines = only(Output.Say.class, outputs);
        if (lines.size() != 1 || !lines.get(0).text().contains(String.valueOf(level))) {
            throw new AssertionError("expected one line with " + level + ", but got " + outputs);
        }
    }
}
