package botchat;

import java.net.URI;
import java.time.Duration;

/** Where the service is, and how the client behaves. {@link BotChat#connect(Options)} takes a copy. */
public final class Options {
    final String address;
    final String world;
    String token;
    boolean serviceClock;
    int eventCapacity = 50_000;
    int outputCapacity = 10_000;
    int batchBytes = 256 * 1024;
    Duration maxAge = Duration.ofSeconds(3);
    Duration timeout = Duration.ofSeconds(5);
    Duration maxBackoff = Duration.ofSeconds(5);

    /**
     * The defaults for one world.
     *
     * @param address such as {@code http://127.0.0.1:7878}
     * @param world 1 to 64 letters, digits, {@code _}, {@code -} or {@code .}
     * @throws IllegalArgumentException if either has the wrong form
     */
    public Options(String address, String world) {
        require(address.matches("(http|ws)s?://[^?#]+") && URI.create(address).getHost() != null,
                "the address must be like http://127.0.0.1:7878");
        require(world.matches("[\\w.-]{1,64}"), "a world's name has 1 to 64 letters, digits, _, - or .");
        this.address = address;
        this.world = world;
    }

    /** The service's bearer token, or null for none. */
    public Options token(String token) {
        require(token == null || token.matches("[ -~]*"), "a token is printable ASCII");
        this.token = token;
        return this;
    }

    /** Has the service keep time. It then refuses {@link Event#tick}. */
    public Options serviceClock() {
        serviceClock = true;
        return this;
    }

    /**
     * How many events may wait to be sent (50,000 unless set), and outputs to be polled (10,000). Trades,
     * rewards, progress and alerts do not count, and are never dropped.
     */
    public Options capacity(int events, int outputs) {
        require(events > 0 && outputs > 0, "a capacity must be positive");
        eventCapacity = events;
        outputCapacity = outputs;
        return this;
    }

    /** The size at which batches are split; 256 KiB unless set. The service's own limit also applies. */
    public Options batchBytes(int bytes) {
        require(bytes > 0, "batchBytes must be positive");
        batchBytes = bytes;
        return this;
    }

    /** How long ticks and lines of chat, in either direction, may wait before they go; 3 seconds unless set. */
    public Options maxAge(Duration age) {
        maxAge = positive(age);
        return this;
    }

    /** How long the service may take to answer before it counts as dead; 5 seconds unless set. */
    public Options timeout(Duration wait) {
        timeout = positive(wait);
        return this;
    }

    /** The longest pause between attempts to connect; 5 seconds unless set. */
    public Options maxBackoff(Duration pause) {
        maxBackoff = positive(pause);
        return this;
    }

    Options copy() {
        Options copy = new Options(address, world).token(token).capacity(eventCapacity, outputCapacity);
        copy.serviceClock = serviceClock;
        return copy.batchBytes(batchBytes).maxAge(maxAge).timeout(timeout).maxBackoff(maxBackoff);
    }

    URI socketUri() {
        String base = address.replaceFirst("^http", "ws").replaceFirst("/+$", "");
        return URI.create(base + "/v1/worlds/" + world + "/socket" + (serviceClock ? "?clock=service" : ""));
    }

    private static Duration positive(Duration duration) {
        require(duration.toMillis() > 0, "a duration must be a millisecond or more");
        return duration;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
