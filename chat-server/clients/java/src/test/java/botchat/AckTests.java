package botchat;

import static botchat.Game.one;
import static botchat.Game.only;
import static botchat.Tests.equal;
import static botchat.Tests.test;

import java.util.List;

/** Trades that the service repeats until the game has stored them. */
final class AckTests {
    private static final Event ACKS = Event.host().acks(true);
    private static final Event LONG_WAIT = Event.tick().count(20);

    private final Service service;

    AckTests(Service service) {
        this.service = service;
    }

    void run() {
        test("a trade comes until it is acked, and repeats do not pile up", this::repeats);
        test("a trade outlives a restart, and an ack outlives an outage", this::outages);
        test("poll, which shows no keys, acks for the game", this::recordPoll);
    }

    private void repeats() throws Exception {
        try (Game game = new Game(service.options("acks"), ACKS)) {
            game.send(Game.TRADE);
            awaitRepeats(game);
            String key = one(ActionOutput.class, game.settle()).key();
            awaitRepeats(game);
            equal(key, one(ActionOutput.class, game.settle()).key());
            // One repeat waits to be polled when the game acks, and another crosses the ack.
            awaitRepeats(game);
            game.send(LONG_WAIT);
            game.chat.ack(key);
            awaitRepeats(game);
            equal(List.of(), only(ActionOutput.class, game.settle()));
        }
    }

    private void outages() throws Exception {
        try (Game game = new Game(service.options("owed"), ACKS)) {
            String key = one(ActionOutput.class, game.play(Game.TRADE)).key();
            game.outage(service);
            awaitRepeats(game);
            equal(key, one(ActionOutput.class, game.settle()).key());
            service.kill();
            game.chat.ack(key);
            equal(List.of(Event.ack(key).toString()), game.chat.unconfirmedEvents());
            game.outage(service);
            awaitRepeats(game);
            equal(List.of(), only(ActionOutput.class, game.settle()));
        }
        nothingIsOwed("owed");
    }

    private void recordPoll() throws Exception {
        try (Game game = new Game(service.options("unkeyed"), ACKS)) {
            game.send(Game.TRADE);
            awaitRepeats(game);
            equal("trade", one(Output.Action.class, game.chat.poll()).action());
        }
        nothingIsOwed("unkeyed");
    }

    /** A new client knows of no acks, so it shows whatever the service still repeats. */
    private void nothingIsOwed(String world) throws InterruptedException {
        try (Game game = new Game(service.options(world), ACKS)) {
            awaitRepeats(game);
            equal(List.of(), only(ActionOutput.class, game.settle()));
        }
    }

    private static void awaitRepeats(Game game) throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            // The service may be loading or writing the record.
            Thread.sleep(100);
            game.send(LONG_WAIT);
            game.awaitAnswers();
        }
    }
}
