package botchat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** The life of one connection: it cuts events into batches, and acts on the answers. */
final class Conversation {
    private static final long RESTORE_GAP_NANOS = TimeUnit.SECONDS.toNanos(5);
    /** The most that a batch needs besides its events. */
    private static final int ENVELOPE_BYTES = 40;
    /** These errors are temporary, so the same event may be accepted later. */
    private static final List<String> PASSING_FAULTS = List.of("rate_limited", "unavailable");

    private final Options options;
    private final Socket socket;
    private final Outbox outbox;
    private final Inbox inbox;
    private final Folder folder = new Folder();
    private final Deque<Pending> unsent = new ArrayDeque<>();
    private final List<Pending> batch = new ArrayList<>();
    /** Actors whose last event was refused. Sending the roster again would not add them. */
    private final Set<String> refusedActors = new HashSet<>();
    /** The service's `max_body_bytes`, or 0 until its first answer. It hangs up on a batch that is larger. */
    private long maxBytes;
    private long nextRestoreAt = System.nanoTime();
    /** Starts at random, or the service could take our first batch for a repeat of an earlier one. */
    private long sequence = ThreadLocalRandom.current().nextLong(1L << 52);

    Conversation(Options options, Socket socket, Outbox outbox, Inbox inbox) {
        this.options = options;
        this.socket = socket;
        this.outbox = outbox;
        this.inbox = inbox;
    }

    /** Restores the roster, calls {@code onReady}, and runs until the client closes or the connection fails. */
    void run(Runnable onReady) throws IOException, InterruptedException {
        try {
            outbox.requestRestore();
            sendWaiting();
            onReady.run();
            while (!outbox.isClosed()) {
                sendWaiting();
            }
            sendWaiting();
        } finally {
            outbox.countDropped(batch);
            outbox.countDropped(unsent);
        }
    }

    /** If nothing is waiting, this sends an empty batch, which shows up a connection that died silently. */
    private void sendWaiting() throws IOException, InterruptedException {
        unsent.addAll(outbox.take(Math.max(1, options.timeout.toMillis() / 5)));
        do {
            fillBatch();
            List<Pending> sent = folder.fold(batch);
            byte[] text = encode(sent);
            long sentAt = System.nanoTime();
            JsonObject answer = batch.size() == 1 && maxBytes > 0 && text.length > maxBytes
                    ? refusalAsTooLarge()
                    : socket.exchange(new String(text, StandardCharsets.UTF_8));
            maxBytes = answer.get("max_body_bytes").getAsLong();
            deliver(sent, answer.getAsJsonArray("outputs"), sentAt);
            outbox.noteAnswer(batch, Json.flag(answer, "stored"));
            batch.clear();
        } while (!unsent.isEmpty());
    }

    /** Takes as many events as fit in a batch, and at least one. */
    private void fillBatch() {
        int size = 0;
        while (!unsent.isEmpty()) {
            Pending event = unsent.peekFirst();
            if (event.isPerishable() && System.nanoTime() - event.bornAt() > options.maxAge.toNanos()) {
                outbox.countDropped(List.of(unsent.removeFirst()));
                continue;
            }
            size += event.json().toString().getBytes(StandardCharsets.UTF_8).length + 1;
            if (size > Math.min(options.batchBytes, maxBytes - ENVELOPE_BYTES) && !batch.isEmpty()) {
                break;
            }
            batch.add(unsent.removeFirst());
        }
    }

    /** Stands in for the answer to a single event that no batch can hold. */
    private JsonObject refusalAsTooLarge() {
        return Json.parseObject("""
                {"max_body_bytes": %1$s, "outputs": [{"type": "error", "index": 0, "code": "limit",
                 "message": "over the limit of %1$s for max_body_bytes"}]}""".formatted(maxBytes));
    }

    private byte[] encode(List<Pending> sent) {
        JsonArray events = new JsonArray();
        sent.forEach(event -> events.add(event.json()));
        String text = "{\"seq\":" + ++sequence + ",\"events\":" + events + "}";
        // UTF-8 replaces half a surrogate pair, on which the WebSocket would fail.
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** {@code sent} is the batch after folding, so an error's index is a place in that list. */
    private void deliver(List<Pending> sent, JsonArray outputs, long sentAt) {
        batch.forEach(event -> refusedActors.remove(event.id()));
        Set<Integer> refusedIndexes = new HashSet<>();
        List<JsonObject> retries = new ArrayList<>();
        for (JsonElement element : outputs) {
            JsonObject json = element.getAsJsonObject();
            if (!"error".equals(Json.text(json, "type")) || Json.text(json, "index") == null) {
                inbox.add(OutputReader.read(json), sentAt);
                continue;
            }
            int index = json.get("index").getAsInt();
            refusedIndexes.add(index);
            Pending event = sent.get(index);
            if (event.kind() == Pending.Kind.MERGED) {
                retries.addAll(Roster.split(event.json()));
            } else if (event.kind() == Pending.Kind.FOLDED && "unknown_actor".equals(Json.text(json, "code"))) {
                // The service has lost an actor. The game's own updates were right, so it gets no error.
                requestRestore();
            } else {
                refused(event, new ErrorOutput(json, event.json().toString()));
            }
        }
        folder.confirm(sent, refusedIndexes);
        Collections.reverse(retries);
        retries.forEach(piece -> unsent.addFirst(new Pending(piece, Pending.Kind.CHANGE)));
    }

    private void refused(Pending event, ErrorOutput refusal) {
        if (event.id() != null) {
            refusedActors.add(event.id());
        }
        boolean rosterLost = "unknown_actor".equals(refusal.code()) && event.isKnown()
                && Collections.disjoint(refusedActors, Pending.actorsIn(event.json()));
        boolean triesAgain = event.entry() != null && (rosterLost || PASSING_FAULTS.contains(refusal.code()));
        boolean isNews = !triesAgain || outbox.postpone(event.entry());
        if (isNews) {
            inbox.add(refusal, System.nanoTime());
        }
        if (rosterLost) {
            requestRestore();
        }
    }

    private void requestRestore() {
        long now = System.nanoTime();
        if (now - nextRestoreAt >= 0) {
            nextRestoreAt = now + RESTORE_GAP_NANOS;
            outbox.requestRestore();
        }
    }
}
