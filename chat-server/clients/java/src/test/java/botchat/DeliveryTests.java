package botchat;

import static botchat.Game.one;
import static botchat.Game.only;
import static botchat.Tests.equal;
import static botchat.Tests.test;
import static botchat.Tests.until;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What must survive a late poll, a full queue and an outage. */
final class DeliveryTests {
    private static final Event ACCUSE = Event.interact("p", "wizard", "accuse").value("jenkins");

    private final Service service;

    DeliveryTests(Service service) {
        this.service = service;
    }

    void run() {
        test("a late poll loses only lines of chat", this::latePoll);
        test("a full queue keeps trades, rewards, progress and alerts", this::fullInbox);
        test("an NPC stays where it was put after a restart", this::placement);
        test("grants, resets and erasures wait out an outage, in order", this::storedChanges);
        test("a full queue keeps grants and placements", this::fullOutbox);
        test("a grant that meets a lost roster is tried again", this::lostRoster);
        test("grants over the rate limit are tried again", this::rateLimit);
        test("a world that another service has open is reported, and tried again", this::worldInUse);
    }

    private void latePoll() throws Exception {
        try (Game game = new Game(service.options("late").maxAge(Duration.ofSeconds(1)))) {
            game.send(Game.TRADE, Event.tick());
            game.awaitAnswers();
            Thread.sleep(1100);
            List<Output> outputs = game.chat.poll();
            equal(Map.of("take", "crystal", "give", "map"), one(Output.Action.class, outputs).args());
            equal(List.of(), only(Output.Say.class, outputs));
        }
    }

    private void fullInbox() throws Exception {
        try (Game game = new Game(service.options("crowded").capacity(100, 1))) {
            game.send(Game.TRADE, Game.TRADE, Event.grant("p").clues("crumbs"), ACCUSE,
                    Event.chat("p", "i want to kill myself").to("b").channel("clan"), Event.tick().count(20));
            game.awaitAnswers();
            List<BotOutput> outputs = game.chat.pollAll();
            List<ActionOutput> actions = only(ActionOutput.class, outputs);
            equal(List.of("trade", "trade", "reward"), actions.stream().map(ActionOutput::action).toList());
            equal("p/wizard/trade/2", actions.get(1).key());
            equal(List.of("clue", "case_solved"), progress(outputs));
            AlertOutput alert = one(AlertOutput.class, outputs);
            equal(List.of("p", "distress", "clan"), List.of(alert.from(), alert.kind(), alert.channel()));
            one(SayOutput.class, outputs);
        }
    }

    private void placement() throws Exception {
        try (Game game = new Game(service.options("placed"))) {
            game.play(Event.npc("wizard").room("yard").tile(1, 2), Event.player("p").room("yard"));
            game.outage(service);
            equal("Who is it?", game.greeting());
        }
    }

    private void storedChanges() throws Exception {
        try (Game game = new Game(service.options("stored"))) {
            equal(List.of("clue", "case_solved"), progress(game.play(Event.grant("p").clues("crumbs"), ACCUSE)));
            Thread.sleep(1000);
            game.outage(service, Event.resetCase("p", "pie"), Event.grant("p").clearFlags("bell_rung"), ring("p"),
                    Event.player("left"), ring("left"), Event.leave("left"),
                    Event.player("erased"), ring("erased"), Event.forget("erased"));
            equal(List.of(), game.chat.unconfirmedEvents());
            equal(List.of(), only(ErrorOutput.class, game.play()));
            equal("You rang.", game.greeting());
            equal(List.of("clue", "case_solved"), progress(game.play(Event.grant("p").clues("crumbs"), ACCUSE)));
            equal("unknown_actor", one(ErrorOutput.class, game.play(Event.chat("left", "hi"))).code());
            // Only a new flag is reported.
            equal(List.of(), progress(game.play(Event.player("left"), ring("left"))));
            equal(List.of("flag"), progress(game.play(Event.player("erased"), ring("erased"))));
        }
    }

    private void fullOutbox() throws Exception {
        try (Game game = new Game(service.options("jammed").capacity(4, 100))) {
            service.signal("STOP");
            for (int i = 0; i < 20; i++) {
                game.send(Event.bot("b").combatLevel(3));
            }
            game.send(Event.player("p").room("yard"), Event.npc("wizard").room("yard"), ring("p"));
            service.signal("CONT");
            game.settle();
            game.play();
            equal("You rang.", game.greeting());
        }
    }

    private void lostRoster() throws Exception {
        try (Game game = new Game(service.options("regrant"))) {
            game.play();
            service.post("regrant", "[{\"type\":\"leave\",\"id\":\"p\"}]");
            game.send(ring("p"));
            game.awaitAnswers();
            equal("unknown_actor", one(ErrorOutput.class, game.play()).code());
            equal("You rang.", game.greeting());
        }
    }

    private void rateLimit() throws Exception {
        try (Game game = new Game(service.options("rate"))) {
            game.play();
            // These use up the second's allowance.
            service.post("rate", Collections.nCopies(11_000, Event.grant("b")).toString());
            for (int i = 0; i < 2000; i++) {
                game.send(Event.grant("p").clearFlags("bell_rung"));
            }
            game.send(ring("p"));
            game.awaitAnswers();
            equal("rate_limited", only(ErrorOutput.class, game.play()).get(0).code());
            equal("You rang.", game.greeting());
        }
    }

    private void worldInUse() throws Exception {
        try (Service rival = service.rival()) {
            rival.post("taken", "[]");
            try (BotChat chat = BotChat.connect(service.options("taken"))) {
                until("a failure", () -> chat.status().lastFailure() != null);
                equal(true, chat.status().lastFailure().contains("world_in_use"));
                rival.kill();
                until("a connection", () -> chat.status().connected());
            }
        }
    }

    private static Event ring(String player) {
        return Event.grant(player).flags("bell_rung");
    }

    private static List<String> progress(List<BotOutput> outputs) {
        return only(ProgressOutput.class, outputs).stream().map(ProgressOutput::kind).toList();
    }
}
