package botchat;

import static botchat.Tests.equal;
import static botchat.Tests.until;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A connected client with the bot `b`, and the player `p` in the wizard's study. */
final class Game implements AutoCloseable {
    /** The service refuses it, which shows that everything before it has been answered. */
    static final Event MARKER = Event.raw("{\"type\":\"marker\"}");
    static final Event TRADE = Event.interact("p", "wizard", "give").value("crystal");

    final BotChat chat;

    Game(Options options, Event... first) throws InterruptedException {
        chat = BotChat.connect(options);
        send(first);
        send(Event.bot("b").name("Iron Ivy").level("mining", 45).persona("typing", 0).persona("helpfulness", 1),
                Event.player("p").room("study").item("crystal", 5));
        equal(true, chat.awaitConnected(Duration.ofSeconds(20)));
    }

    void send(Event... events) {
        List.of(events).forEach(chat::send);
    }

    /** Sends these events and a few ticks, and returns everything that has not been polled. */
    List<BotOutput> play(Event... events) throws InterruptedException {
        send(events);
        send(Event.tick().count(8));
        return settle();
    }

    List<BotOutput> settle() throws InterruptedException {
        List<BotOutput> outputs = new ArrayList<>();
        until("room in the queue", () -> chat.send(MARKER));
        until("the marker", () -> outputs.addAll(chat.pollAll()) && outputs.removeIf(
                output -> output instanceof ErrorOutput error && MARKER.toString().equals(error.event())));
        return outputs;
    }

    /** Lets enough time pass, without polling, for the service to repeat what it owes. */
    void awaitRepeats() throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            // The service may be loading or writing the record.
            Thread.sleep(100);
            send(Event.tick().count(20), Event.forget("nobody"));
            until("an answer", () -> chat.unconfirmedEvents().isEmpty());
        }
    }

    @Override
    public void close() {
        chat.close();
    }

    static <T> List<T> only(Class<T> type, List<?> outputs) {
        return outputs.stream().filter(type::isInstance).map(type::cast).toList();
    }

    static <T> T one(Class<T> type, List<?> outputs) {
        if (only(type, outputs).size() != 1) {
            throw new AssertionError("expected one " + type.getSimpleName() + ", but got " + outputs);
        }
        return only(type, outputs).get(0);
    }
}
