package botchat;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What the service has yet to be told. The {@link Outbox} fills one under its lock, and then swaps it for an
 * empty one, so that turning it into events holds up nobody.
 */
final class Backlog {
    final List<Pending> queue = new ArrayList<>();
    /** This field and the next three record the changes that did not fit in the queue. */
    final Set<String> actorsBehind = new LinkedHashSet<>();
    final Set<String> npcsBehind = new LinkedHashSet<>();
    final Set<Journal.Entry> entriesBehind = new HashSet<>();
    boolean hostBehind;
    /** How many of the queue's events are chat, ticks or the like, which may be dropped. */
    int perishableCount;

    /** Resets the world and sends the whole roster. That covers the queue's changes, so they are left out. */
    List<Pending> restore(Roster.Frozen roster, List<Journal.Entry> entries) {
        List<Pending> events = new ArrayList<>();
        events.add(change(Event.reset()));
        addHost(roster, events);
        addForgets(entries, events);
        roster.npcs().values().forEach(npc -> events.add(new Pending(npc, Pending.Kind.CHANGE)));
        roster.actors().values().forEach(actor -> events.add(merged(actor)));
        addOtherEntries(entries, roster, events);
        queue.stream().filter(Pending::isPerishable).forEach(events::add);
        return events;
    }

    /** The queue, and then whatever did not fit in it. */
    List<Pending> catchUp(Roster.Frozen roster, List<Journal.Entry> entries) {
        List<Pending> events = new ArrayList<>(queue);
        if (hostBehind) {
            addHost(roster, events);
        }
        addForgets(entries, events);
        npcsBehind.forEach(id -> events.add(new Pending(roster.npcs().get(id), Pending.Kind.CHANGE)));
        for (String id : actorsBehind) {
            JsonObject actor = roster.actors().get(id);
            if (actor == null) {
                events.add(change(Event.leave(id)));
            } else {
                events.add(change(blank(Json.text(actor, "type"), id)));
                events.add(merged(actor));
            }
        }
        addOtherEntries(entries, roster, events);
        return events;
    }

    private static void addHost(Roster.Frozen roster, List<Pending> events) {
        events.add(merged(roster.host()));
        roster.prices().forEach(part -> events.add(merged(part)));
    }

    /** Erasures go before the roster, as a forgotten player may have joined again. */
    private static void addForgets(List<Journal.Entry> entries, List<Pending> events) {
        entries.stream().filter(entry -> entry.isForget).map(Pending::new).forEach(events::add);
    }

    private static void addOtherEntries(List<Journal.Entry> entries, Roster.Frozen roster, List<Pending> events) {
        for (Journal.Entry entry : entries) {
            if (entry.isForget) {
                continue;
            }
            // The service changes a player's record only while they are present, so one who has left rejoins briefly.
            boolean hasLeft = entry.player != null && entry.isKnown && !roster.actors().containsKey(entry.player);
            if (hasLeft) {
                events.add(change(Event.player(entry.player)));
            }
            events.add(new Pending(entry));
            if (hasLeft) {
                events.add(change(Event.leave(entry.player)));
            }
        }
    }

    /** Clears an actor's fields before its whole state is sent. Unlike `leave`, this keeps its waiting replies. */
    private static Event blank(String type, String id) {
        ActorEvent event = new ActorEvent(type, id);
        List.of("name", "tile", "room", "levels", "combat_level", "items", "activity", "facts", "persona",
                "channels", "actions", "places").forEach(event::remove);
        return event;
    }

    private static Pending merged(JsonObject state) {
        return new Pending(state.deepCopy(), Pending.Kind.MERGED);
    }

    private static Pending change(Event event) {
        return new Pending(event.json, Pending.Kind.CHANGE);
    }
}
