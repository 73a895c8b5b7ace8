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

    /** The service takes up to a second to write to disk, so a crash can lose an event that it has just confirmed. */
    private static final long SETTLES_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long RETRY_GAP_NANOS = TimeUnit.SECONDS.toNanos(1);

    static final class Entry {
        final JsonObject event;
        /** The player whose stored record it changes, or null. */
        final String player;
        /** Whether the actors that it needs were on the roster when the game sent it. */
        final boolean isKnown;
        final boolean isForget;
        private final List<String> ackedKeys;
        /** When the service answered it, or null. */
        private Long confirmedAt;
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

    /** Notes that the service has answered this batch, and so has had time to store older ones. */
    void confirm(List<Pending> batch) {
        long now = System.nanoTime();
        entries.removeIf(entry -> {
            boolean isStored = entry.confirmedAt != null && now - entry.confirmedAt > SETTLES_NANOS;
            if (isStored) {
                entry.ackedKeys.forEach(ackedKeys::remove);
            }
            return isStored;
        });
        for (Pending event : batch) {
            if (event.entry() != null) {
                event.entry().confirmedAt = isPostponed(event.entry()) ? null : now;
            }
        }
    }

    /** Marks every entry as unconfirmed, because the service may have stopped before it stored them. */
    void doubtAll() {
        entries.forEach(entry -> entry.confirmedAt = null);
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
        return entries.stream().filter(entry -> entry.confirmedAt == null).toList();
    }

    /** Everything that a restore sends. */
    List<Entry> takeAll() {
        postponed.clear();
        return unconfirmed();
    }

    /** The entries that missed the queue, and the postponed ones if their time has come. */
    List<Entry> takeDue(Set<Entry> unqueued) {
        boolean retries = !postponed.isEmpty() && System.nanoTime() - retryAt >= 0;
        if (!retries && unqueued.isEmpty()) {
            return List.of();
        }
        List<Entry> due = unconfirmed().stream()
                .filter(entry -> unqueued.contains(entry) || retries && isPostponed(entry)).toList();
        if (retries) {
            postponed.clear();
        }
        return due;
    }

    private boolean isPostponed(Entry entry) {
        return !entry.isForget && postponed.contains(entry.player);
    }
}
