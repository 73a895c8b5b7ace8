package botchat;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Events between the game's threads and the connection's.
 *
 * <p>Every change is merged into the roster as it is added, so the queue may always lose it: an actor
 * whose change did not fit is noted as behind and sent whole, and a new connection gets everyone.
 */
final class Outbox {
    /** The service writes to disk within a second, so a kill can undo a `forget` that is younger. */
    private static final long FORGET_SETTLES_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final int capacity;
    private final Roster roster = new Roster();
    private final List<Pending> queue = new ArrayList<>();
    private final Set<String> behind = new LinkedHashSet<>();
    /** Each erasure that may not be on disk yet, with when the service confirmed it, or null. */
    private final Map<String, Long> forgets = new LinkedHashMap<>();
    private boolean hostBehind;
    private boolean restoreDue;
    private boolean online;
    private boolean closed;
    private long droppedCount;

    Outbox(int capacity) {
        this.capacity = capacity;
    }

    synchronized boolean add(JsonObject event) {
        String type = Json.text(event, "type");
        String id = Json.text(event, "id");
        notifyAll();
        if (closed) {
            droppedCount++;
            return false;
        }
        if (type.equals("reset")) {
            roster.clear();
            dropQueue();
            restoreDue = true;
        } else if (type.equals("host")) {
            roster.updateHost(event);
            hostBehind |= !offer(event, Pending.Kind.CHANGE);
        } else if (id != null && changeActor(type, id, event)) {
            if (!offer(event, Pending.Kind.CHANGE) && online) {
                behind.add(id);
            }
        } else {
            boolean known = Pending.actorsIn(event).stream().allMatch(roster::contains);
            if (!offer(event, known ? Pending.Kind.MOMENT : Pending.Kind.STRAY)) {
                droppedCount++;
                return false;
            }
        }
        return true;
    }

    /** Everything that is waiting, in order; empty if nothing came in time. */
    synchronized List<Pending> take(long waitMillis) throws InterruptedException {
        if (queue.isEmpty() && !restoreDue && !closed) {
            wait(waitMillis);
        }
        List<Pending> events = restoreDue ? restore() : catchUp();
        queue.clear();
        behind.clear();
        hostBehind = false;
        restoreDue = false;
        return events;
    }

    /** The next {@link #take} starts with `reset` and the whole roster. */
    synchronized void requestRestore() {
        restoreDue = true;
        online = true;
    }

    synchronized void goOffline() {
        online = false;
        dropQueue();
        behind.clear();
        forgets.replaceAll((id, confirmedAt) -> null);
    }

    /** Notes that the service has answered this batch. */
    synchronized void confirm(List<Pending> batch) {
        long now = System.nanoTime();
        forgets.values().removeIf(confirmedAt -> confirmedAt != null && now - confirmedAt > FORGET_SETTLES_NANOS);
        for (Pending event : batch) {
            if (event.type().equals("forget")) {
                forgets.replace(event.id(), now);
            }
        }
    }

    synchronized void countDropped(Collection<Pending> events) {
        droppedCount += events.stream().filter(Pending::isPerishable).count();
    }

    synchronized long droppedCount() {
        return droppedCount;
    }

    synchronized List<String> unconfirmedForgets() {
        return forgets.keySet().stream().filter(id -> forgets.get(id) == null).toList();
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /** Returns false if this type of event changes no actor. */
    private boolean changeActor(String type, String id, JsonObject event) {
        switch (type) {
            case "bot", "player" -> roster.update(id, event);
            case "leave" -> roster.remove(id);
            case "forget" -> {
                roster.forget(id);
                forgets.put(id, null);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean offer(JsonObject event, Pending.Kind kind) {
        return online && queue.size() < capacity && queue.add(new Pending(event, kind));
    }

    private void dropQueue() {
        countDropped(queue);
        queue.clear();
    }

    private List<Pending> restore() {
        List<Pending> events = new ArrayList<>();
        events.add(change(Event.reset()));
        events.add(new Pending(roster.host(), Pending.Kind.MERGED));
        unconfirmedForgets().forEach(id -> events.add(change(Event.forget(id))));
        roster.ids().forEach(id -> events.add(new Pending(roster.actor(id), Pending.Kind.MERGED)));
        queue.stream().filter(Pending::isPerishable).forEach(events::add);
        return events;
    }

    private List<Pending> catchUp() {
        List<Pending> events = new ArrayList<>(queue);
        if (hostBehind) {
            events.add(new Pending(roster.host(), Pending.Kind.MERGED));
        }
        for (String id : behind) {
            if (forgets.containsKey(id) && forgets.get(id) == null) {
                events.add(change(Event.forget(id)));
            }
            JsonObject actor = roster.actor(id);
            if (actor == null) {
                events.add(change(Event.leave(id)));
            } else {
                events.add(change(blank(Json.text(actor, "type"), id)));
                events.add(new Pending(actor, Pending.Kind.MERGED));
            }
        }
        return events;
    }

    /** Removes what an actor may have lost since its last update. Unlike `leave`, it keeps waiting replies. */
    private static Event blank(String type, String id) {
        ActorEvent event = new ActorEvent(type, id);
        List.of("name", "tile", "room", "levels", "combat_level", "items", "activity", "facts", "persona",
                "actions", "places").forEach(event::remove);
        return event;
    }

    private static Pending change(Event event) {
        return new Pending(event.json, Pending.Kind.CHANGE);
    }
}
