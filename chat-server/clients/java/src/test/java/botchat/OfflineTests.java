package botchat;

import static botchat.Tests.equal;
import static botchat.Tests.test;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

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
            equal(Event.bot("b").level("mining", 1).activity("skill", "magic").ignores("q").json,
                    roster.freeze().actors().get("b"));
        });
        test("a frozen roster stays as it is, and loses no change", () -> {
            Roster roster = new Roster();
            roster.update("b", Event.bot("b").level("mining", 1).ignores("p").json);
            roster.update("p", Event.player("p").json);
            Roster.Frozen frozen = roster.freeze();
            String before = frozen.toString();
            roster.updateHost(Event.host().seed(1).json);
            roster.update("b", Event.bot("b").level("mining", 2).json);
            roster.update("c", Event.bot("c").ignores("p").json);
            roster.place("n", Event.npc("n").json);
            roster.forget("p");
            equal(before, frozen.toString());
            roster.thaw();
            equal(Map.of("b", Event.bot("b").level("mining", 2).ignores().json, "c", Event.bot("c").ignores().json),
                    roster.freeze().actors());
        });
        test("a full queue drops chat, and keeps changes and erasures", () -> {
            Outbox outbox = new Outbox(1);
            outbox.requestRestore();
            outbox.take(1);
            List.of(Event.tick(), Event.chat("p", "hi"), Event.host().seed(1), Event.forget("p"), Event.bot("b"))
                    .forEach(event -> outbox.add(event.json));
            equal(List.of("tick", "host", "forget", "bot", "bot"), types(outbox.take(1)));
            equal(1L, outbox.droppedCount());
        });
        test("each run of steps becomes one moves event, in its place", () -> {
            List<Pending> batch = changes(Event.bot("b").tile(1, 2), Event.player("p").tile(3, 4, 1), Event.tick(),
                    Event.bot("b").tile(5, 6), Event.bot("new").tile(7, 8));
            equal(List.of(Event.moves().step("b", 1, 2, 0).step("p", 3, 4, 1).json, Event.tick().json,
                    Event.moves().step("b", 5, 6, 0).json, Event.bot("new").tile(7, 8).json),
                    folderWithActors().fold(batch).stream().map(Pending::json).toList());
        });
        test("a run of steps is cut at the service's limit", () -> {
            List<Pending> batch = Collections.nCopies(200_001, changes(Event.bot("b").tile(1, 2)).get(0));
            List<Pending> sent = folderWithActors().fold(batch);
            equal(List.of(200_000, 1), sent.stream().map(moves -> Steps.in(moves.json()).size()).toList());
        });
        test("unknown outputs and fields do no harm", () -> {
            equal(BotOutput.class, read("{type:emote}").getClass());
            String action = "{type:action,tick:1,from:b,to:p,action:give,mood:[],args:{count:2,tags:[a]}}";
            equal(Map.of("count", 2L, "tags", List.of("a")), ((ActionOutput) read(action)).args());
        });
    }

    private static Folder folderWithActors() {
        Folder folder = new Folder();
        folder.confirm(changes(Event.bot("b"), Event.player("p")), Set.of());
        return folder;
    }

    private static List<Pending> changes(Event... events) {
        return Stream.of(events).map(event -> new Pending(event.json, Pending.Kind.CHANGE)).toList();
    }

    private static BotOutput read(String json) {
        return OutputReader.read(Json.parseObject(json));
    }

    private static List<String> types(List<Pending> events) {
        return events.stream().map(Pending::type).toList();
    }
}
