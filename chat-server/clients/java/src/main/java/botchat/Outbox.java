package botchat;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.Collection;
import java.util.List;

/**
 * Holds the events of the game's threads until the connection's thread sends them.
 *
 * <p>Every lasting change is also recorded in the roster or the journal, so it is safe for the queue to lose it.
 * If a change does not fit in the queue, its subject is marked as "behind", and its whole state is sent later.
 * A new connection starts with a restore, which resets the service's world and sends all the records.
 */
final class Outbox {
    private final int capacity;
    private final Roster roster = new Roster();
    private final Journal journal = new Journal();
    private Backlog backlog = new Backlog();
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
        List<JsonArray> steps = Steps.in(event);
        notifyAll();
        if (closed) {
            droppedCount++;
            return false;
        }
        if (type.equals("reset")) {
            roster.clear();
            dropBacklog();
            restoreDue = true;
        } else if (type.equals("host")) {
            roster.updateHost(event);
            backlog.hostBehind |= isLeftBehind(new Pending(event, Pending.Kind.CHANGE));
        } else if (type.equals("action_ended")) {
            // If the end of an errand were dropped, the bot would go on claiming it. A restore ends every errand.
            restoreDue |= isLeftBehind(new Pending(event, Pending.Kind.CHANGE));
        } else if (Journal.TYPES.contains(type)) {
            addToJournal(event);
        } else if (!steps.isEmpty()) {
            addMoves(event, steps);
        } else if (id != null && type.equals("npc")) {
            roster.place(id, event);
            if (isLeftBehind(new Pending(event, Pending.Kind.CHANGE))) {
                backlog.npcsBehind.add(id);
            }
        } else if (id != null && changeActor(type, id, event)) {
            if (isLeftBehind(new Pending(event, Pending.Kind.CHANGE))) {
                backlog.actorsBehind.add(id);
            }
        } else if (offer(new Pending(event, isKnown(event) ? Pending.Kind.MOMENT : Pending.Kind.STRAY))) {
            backlog.perishableCount++;
        } else {
            droppedCount++;
            return false;
        }
        return true;
    }

    /** Everything that is waiting, in order; empty if nothing came in time. Only one thread may call it. */
    List<Pending> take(long waitMillis) throws InterruptedException {
        boolean restores;
        Backlog taken;
        List<Journal.Entry> entries;
        Roster.Frozen frozen;
        synchronized (this) {
            if (backlog.queue.isEmpty() && !restoreDue && !closed) {
                wait(waitMillis);
            }
            restores = restoreDue;
            restoreDue = false;
            taken = backlog;
            backlog = new Backlog();
            entries = restores ? journal.takeAll() : journal.takeDue(taken.entriesBehind);
            frozen = roster.freeze();
        }
        // Copying a large roster is slow, so it is done without the lock.
        try {
            return restores ? taken.restore(frozen, entries) : taken.catchUp(frozen, entries);
        } finally {
            synchronized (this) {
                roster.thaw();
            }
        }
    }

    /** The next {@link #take} starts with `reset` and the whole roster. */
    synchronized void requestRestore() {
        restoreDue = true;
        online = true;
    }

    synchronized void goOffline() {
        online = false;
        dropBacklog();
        journal.doubtAll();
    }

    /** Notes that the service has answered this batch. */
    synchronized void noteAnswer(List<Pending> batch, boolean isStored) {
        journal.noteAnswer(batch, isStored);
    }

    /** Has a refused entry sent again soon, and returns whether that was its first refusal. */
    synchronized boolean postpone(Journal.Entry entry) {
        return journal.postpone(entry);
    }

    /** Whether the key's ack is on its way, or may not be on the service's disk yet. */
    synchronized boolean isAcked(String key) {
        return journal.isAcked(key);
    }

    synchronized List<Journal.Entry> unconfirmed() {
        return journal.unconfirmed();
    }

    void countDropped(Collection<Pending> events) {
        long count = events.stream().filter(Pending::isPerishable).count();
        synchronized (this) {
            droppedCount += count;
        }
    }

    synchronized long droppedCount() {
        return droppedCount;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    private void addToJournal(JsonObject event) {
        Journal.Entry entry = journal.add(event, isKnown(event));
        if (entry.isForget && entry.player != null) {
            roster.forget(entry.player);
        }
        if (isLeftBehind(new Pending(entry))) {
            backlog.entriesBehind.add(entry);
        }
    }

    private void addMoves(JsonObject event, List<JsonArray> steps) {
        List<JsonArray> taken = steps.stream().filter(step -> roster.hasActor(Steps.idOf(step))).toList();
        taken.forEach(step -> roster.move(Steps.idOf(step), Steps.tileOf(step)));
        Pending.Kind kind = taken.size() == steps.size() ? Pending.Kind.MOVES : Pending.Kind.CHANGE;
        if (isLeftBehind(new Pending(event, kind))) {
            taken.forEach(step -> backlog.actorsBehind.add(Steps.idOf(step)));
        }
    }

    /** Returns false if this type of event changes no actor. */
    private boolean changeActor(String type, String id, JsonObject event) {
        switch (type) {
            case "bot", "player" -> roster.update(id, event);
            case "leave" -> roster.remove(id);
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean isKnown(JsonObject event) {
        return Pending.actorsIn(event).stream().allMatch(roster::contains);
    }

    /** Queues a change, or returns true if the queue is full. Without a connection, the restore covers it. */
    private boolean isLeftBehind(Pending change) {
        return !offer(change) && online;
    }

    private boolean offer(Pending event) {
        return online && backlog.queue.size() < capacity && backlog.queue.add(event);
    }

    private void dropBacklog() {
        droppedCount += backlog.perishableCount;
        backlog = new Backlog();
    }
}
