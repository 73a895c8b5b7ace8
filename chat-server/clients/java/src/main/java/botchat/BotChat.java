package botchat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One world's connection to {@code botchat serve}. On each game tick, {@link #pollAll} for what the
 * bots do, and {@link #send} what happened. Both are safe from any thread, and neither waits for the service.
 *
 * <p>A daemon thread keeps the connection up. Each time that it connects it resets the world and sends
 * the current roster, so a world has only one client. Chat and ticks are never sent twice.
 */
public final class BotChat implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("botchat");
    private static final long FIRST_BACKOFF_MILLIS = 100;

    private final Options options;
    private final Outbox outbox;
    private final Inbox inbox;
    private final Thread thread = new Thread(this::stayConnected, "botchat");
    private volatile boolean connected;
    private volatile long connectionCount;
    private volatile String lastFailure;

    private BotChat(Options options) {
        this.options = options;
        outbox = new Outbox(options.eventCapacity);
        inbox = new Inbox(options.outputCapacity, options.maxAge, outbox::isAcked);
    }

    /** Starts connecting with the default {@link Options}, and returns at once. */
    public static BotChat connect(String address, String world) {
        return connect(new Options(address, world));
    }

    /** Starts connecting, and returns at once. The service need not be up yet. */
    public static BotChat connect(Options options) {
        BotChat chat = new BotChat(options.copy());
        chat.thread.setDaemon(true);
        chat.thread.start();
        return chat;
    }

    /**
     * Queues an event. Changes to the host, the roster and NPCs' places, {@code grant}, {@code reset_case} and
     * {@code forget} are kept until the client closes. Anything else is dropped if there is no connection or
     * the queue is full.
     *
     * @return false if it was dropped
     */
    public boolean send(Event event) {
        JsonObject json = event.json.deepCopy();
        boolean isQueued = outbox.add(json);
        Pending.keysAckedBy(json).forEach(inbox::withdraw);
        return isQueued;
    }

    /**
     * Tells the service that the game has stored the trade or reward with this {@link ActionOutput#key}, so
     * that it stops repeating it. An ack waits out any outage.
     */
    public void ack(String key) {
        send(Event.ack(key));
    }

    /** The outputs since the last poll, oldest first, without lines of chat older than {@link Options#maxAge}. */
    public List<BotOutput> pollAll() {
        return inbox.drain();
    }

    /** The state of the connection, and counts of what was dropped. */
    public Status status() {
        return new Status(connected, connectionCount, outbox.droppedCount(), inbox.droppedCount(), lastFailure);
    }

    /**
     * Each {@code grant}, {@code reset_case}, {@code forget} and ack that the service has not confirmed as
     * stored, oldest first, as JSON. After {@link #close}, save them for {@link Event#raw} next time.
     */
    public List<String> unconfirmedEvents() {
        return outbox.unconfirmed().stream().map(entry -> entry.event.toString()).toList();
    }

    /** Waits for a connection, and returns whether there is one. It is for start-up and tests, not for the tick. */
    public boolean awaitConnected(Duration limit) throws InterruptedException {
        long start = System.nanoTime();
        while (!connected && thread.isAlive() && System.nanoTime() - start < limit.toNanos()) {
            Thread.sleep(5);
        }
        return connected;
    }

    /** Sends what is queued, waiting up to {@link Options#timeout} for that, and disconnects. */
    @Override
    public void close() {
        outbox.close();
        try {
            if (connected) {
                thread.join(options.timeout.toMillis());
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }

    private void stayConnected() {
        HttpClient http = HttpClient.newHttpClient();
        long backoff = FIRST_BACKOFF_MILLIS;
        try {
            while (true) {
                long start = System.nanoTime();
                converse(http);
                if (outbox.isClosed()) {
                    return;
                }
                // The pause is reset only after a connection that lasted. Otherwise quick failures would loop fast.
                if (System.nanoTime() - start > options.timeout.plus(options.maxBackoff).toNanos()) {
                    backoff = FIRST_BACKOFF_MILLIS;
                }
                backoff = Math.min(backoff, options.maxBackoff.toMillis());
                Thread.sleep(ThreadLocalRandom.current().nextLong(backoff / 2, backoff + 1));
                backoff *= 2;
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void converse(HttpClient http) throws InterruptedException {
        try (Socket socket = Socket.open(http, options, inbox)) {
            new Conversation(options, socket, outbox, inbox).run(() -> {
                connectionCount++;
                connected = true;
            });
        } catch (IOException | RuntimeException cause) {
            String failure = cause instanceof IOException ? cause.getMessage() : cause.toString();
            if (connected || !failure.equals(lastFailure)) {
                LOG.log(System.Logger.Level.WARNING, "no connection to {0}: {1}", options.socketUri(), failure);
            }
            lastFailure = failure;
        } finally {
            outbox.goOffline();
            connected = false;
        }
    }
}
