package botchat;

import static botchat.Tests.equal;
import static botchat.Tests.test;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The parts that need no service. */
final class OfflineTests {
    private OfflineTests() {}

    static void run() {
        test("the roster merges as the service does", () -> {
            Roster roster = new Roster();
            roster.update("b", Event.player("b").room("inn").level("mining", 1).level("magic", 2)
                    .activity("skill", "mining").activity("tool", "pick").ignores("p", "q").json);
            roster.update("b", Event.bot("b").room(null).level("magic", null).activity("skill", "magic").json);
            roster.forget("p");
            equal(Event.bot("b").level("mining", 1).activity("skill", "magic").ignores("q").json, roster.actor("b"));
        });
        test("a full queue drops chat, and keeps changes and erasures", () -> {
            Outbox outbox = new Outbox(1);
            outbox.requestRestore();
            outbox.take(1);
            List.of(Event.tick(), Event.chat("p", "hi"), Event.host().seed(1), Event.forget("p"), Event.bot("b"))
                    .forEach(event -> outbox.add(event.json));
            equal(List.of("tick", "host", "forget", "leave", "bot", "bot"), types(outbox.take(1)));
            equal(1L, outbox.droppedCount());
        });
        test("a restore has an erasure that a kill may have undone, and no old chat", () -> {
            Outbox outbox = new Outbox(10);
            outbox.requestRestore();
            outbox.add(Event.forget("p").json);
            outbox.confirm(outbox.take(1));
            List.of(Event.player("p"), Event.chat("p", "hi"), Event.tick()).forEach(event -> outbox.add(event.json));
            outbox.goOffline();
            outbox.requestRestore();
            equal(List.of("reset", "host", "forget", "player"), types(outbox.take(1)));
        });
        test("outputs are bounded, and stale replies are dropped", () -> {
            Inbox inbox = new Inbox(2, Duration.ofSeconds(60));
            Output say = new Output.Say(1, "b", "p", "greet", "hi", null, null);
            inbox.add(say, System.nanoTime());
            inbox.add(say, System.nanoTime() - TimeUnit.SECONDS.toNanos(61));
            inbox.add(say, System.nanoTime());
            equal(List.of(say), inbox.drain());
            equal(2L, inbox.droppedCount());
        });
        test("unknown outputs and fields are skipped", () -> {
            equal(null, OutputReader.read(Json.parseObject("{type:emote}")));
            String action = "{type:action,tick:1,from:b,to:p,action:give,mood:[],args:{count:2,tags:[a]}}";
            equal(new Output.Action(1, "b", "p", "give", Map.of("count", 2L, "tags", List.of("a"))),
                    OutputReader.read(Json.parseObject(action)));
        });
    }

    private static List<String> types(List<Pending> events) {
        return events.stream().map(Pending::type).toList();
    }
}
