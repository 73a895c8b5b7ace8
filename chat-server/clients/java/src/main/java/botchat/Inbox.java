package botchat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Outputs that wait for the game's next poll. Trades, rewards, progress and alerts are always kept. Of the
 * others, the oldest goes when there are too many, and a line of chat also goes when it is stale.
 */
final class Inbox {
    private record Entry(BotOutput output, long dueAt) {}

    private final Set<Entry> entries = new LinkedHashSet<>();
    private final Deque<Entry> droppable = new ArrayDeque<>();
    private final Map<String, Entry> byKey = new HashMap<>();
    private final int capacity;
    private final long maxAgeNanos;
    private final Predicate<String> isAcked;
    private long droppedCount;

    Inbox(int capacity, Duration maxAge, Predicate<String> isAcked) {
        this.capacity = capacity;
        this.maxAgeNanos = maxAge.toNanos();
        this.isAcked = isAcked;
    }

    /** Adds an output whose age counts from {@code dueAt}, by {@link System#nanoTime}. */
    synchronized void add(BotOutput output, long dueAt) {
        Entry entry = new Entry(output, dueAt);
        if (output instanceof ActionOutput action && action.key() != null) {
            if (isAcked.test(action.key()) || byKey.containsKey(action.key())) {
                return;
            }
            byKey.put(action.key(), entry);
        } else if (!(output instanceof ProgressOutput || output instanceof AlertOutput)) {
            if (droppable.size() == capacity) {
                entries.remove(droppable.removeFirst());
                droppedCount++;
            }
            droppable.addLast(entry);
        }
        entries.add(entry);
    }

    /** Removes a repeat of a trade or reward that arrived between the game's poll and its ack. */
    synchronized void withdraw(String key) {
        entries.remove(byKey.remove(key));
    }

    synchronized List<BotOutput> drain() {
        long now = System.nanoTime();
        List<BotOutput> outputs = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            if (entry.output() instanceof SayOutput && now - entry.dueAt() > maxAgeNanos) {
                droppedCount++;
            } else {
                outputs.add(entry.output());
            }
        }
        entries.clear();
        droppable.clear();
        byKey.clear();
        return outputs;
    }

    synchronized long droppedCount() {
        return droppedCount;
    }
}
