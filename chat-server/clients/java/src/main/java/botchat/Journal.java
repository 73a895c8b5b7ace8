package botchat;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the events that change what the service stores, in order, until the service has written them to disk.
 * An entry is never dropped, but it may be sent twice.
 */
final class Journal {
    static final Set<String> TYPES = Set.of("forget", "grant", "reset_case", "ack");

    private static final long RETRY_GAP_NANOS = TimeUnit.SECONDS.toNanos(1);

    static final class Entry {
        final JsonObject event;
        /** The player whose stored record it changes, or null. */
        final String player;
        /** Whether the actors that it needs were on the roster when the game sent it. */
        final boolean isKnown;
        final boolean isForget;
        private final List<String> ackedKeys;
        /** The service has taken it, and has yet to confirm it as stored. */
        private boolean isAnswered;
        private boolean wasPostponed;

        private Entry(JsonObject event, boolean isKnown) {
            this.event = event;
            this.isKnown = isKnown;
            isForget = "forget".equals(Json.text(event, "type"));
            player = Json.text(event, isForget ? "id" : "player");
            ackedKeys = Pending.keysAckedBy(event);
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final Set<String> ackedKeys = new HashSet<>();
    /** Players who have an entry to retry. Their later entries are sent again too, to keep the order. */
    private final Set<String> postponed = new HashSet<>();
    private long retryAt;

    Entry add(JsonObject event, boolean isKnown) {
        Entry entry = new Entry(event, isKnown);
        if (entry.isForget && entry.player != null) {
            // Sending an earlier grant again would bring the player's record back.
            entries.removeIf(earlier -> entry.player.equals(earlier.player));
        }
        entries.add(entry);
        ackedKeys.addAll(entry.ackedKeys);
        return entry;
    }

    boolean isAcked(String key) {
        return ackedKeys.contains(key);
    }

    /** {@code isStored} is the service's word that all that it has taken is on disk. */
    void noteAnswer(List<Pending> batch, boolean isStored) {
        for (Pending event : batch) {
            if (event.entry() != null) {
                event.entry().isAnswered = !isPostponed(event.entry());
            }
        }
        if (isStored) {
            entries.stream().filter(entry -> entry.isAnswered)
                    .forEach(entry -> entry.ackedKeys.forEach(ackedKeys::remove));
            entries.removeIf(entry -> entry.isAnswered);
        }
    }

    /** Has every entry sent again, because the service may have stopped before it stored them. */
    void doubtAll() {
        entries.forEach(entry -> entry.isAnswered = false);
    }

    /** Schedules a retry of a refused entry, and returns whether this was its first refusal. */
    boolean postpone(Entry entry) {
        if (postponed.isEmpty()) {
            retryAt = System.nanoTime() + RETRY_GAP_NANOS;
        }
        postponed.add(entry.player);
        boolean isFirst = !entry.wasPostponed;
        entry.wasPostponed = true;
        return isFirst;
    }

    List<Entry> unconfirmed() {
        return List.copyOf(entries);
    }

    /** Everything that a restore sends. */
    List<Entry> takeAll() {
        postponed.clear();
        return unanswered();
    }

    /** The entries that missed the queue, and the postponed ones if their time has come. */
    List<Entry> takeDue(Set<Entry> unqueued) {
        boolean retries = !postponed.isEmpty() && System.nanoTime() - retryAt >= 0;
        if (!retries && unqueued.isEmpty()) {
            return List.of();
        }
        List<Entry> due = unanswered().stream()
                .filter(entry -> unqueued.contains(entry) || retries && isPostponed(entry)).toList();
        if (retries) {
            postponed.clear();
        }
        return due;
    }

    private List<Entry> unanswered() {
        return entries.stream().filter(entry -> !entry.isAnswered).toList();
    }

    private boolean isPostponed(Entry entry) {
        return !entry.isForget && postponed.contains(entry.player);
    }
}
