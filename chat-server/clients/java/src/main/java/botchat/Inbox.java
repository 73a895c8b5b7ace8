package botchat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Outputs that wait for the game's next poll. When it is full, the oldest goes. */
final class Inbox {
    private record Entry(Output output, long dueAt) {}

    private final Deque<Entry> entries = new ArrayDeque<>();
    private final int capacity;
    private final long maxAgeNanos;
    private long droppedCount;

    Inbox(int capacity, Duration maxAge) {
        this.capacity = capacity;
        this.maxAgeNanos = maxAge.toNanos();
    }

    /** Adds an output whose age counts from {@code dueAt}, by {@link System#nanoTime}. Null is skipped. */
    synchronized void add(Output output, long dueAt) {
        if (output == null) {
            return;
        }
        if (entries.size() == capacity) {
            entries.removeFirst();
            droppedCount++;
        }
        entries.addLast(new Entry(output, dueAt));
    }

    synchronized List<Output> drain() {
        long now = System.nanoTime();
        List<Output> outputs = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            boolean perishable = entry.output() instanceof Output.Say || entry.output() instanceof Output.Action;
            if (perishable && now - entry.dueAt() > maxAgeNanos) {
                droppedCount++;
            } else {
                outputs.add(entry.output());
            }
        }
        entries.clear();
        return outputs;
    }

    synchronized long droppedCount() {
        return droppedCount;
    }
}
