package botchat;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Objects;

/**
 * An event on its way to the service.
 *
 * @param json the event, which nobody changes any more
 * @param kind how it is treated if it is late or refused
 * @param bornAt when it was made, by {@link System#nanoTime}
 */
record Pending(JsonObject json, Kind kind, long bornAt) {
    enum Kind {
        /** A change to the host or the roster. It is never dropped. */
        CHANGE,
        /** The whole state of the host or of one actor. */
        MERGED,
        /** Chat, a tick or the like, which is worthless once it is old. */
        MOMENT,
        /** A moment that names an actor who was not on the roster, so `unknown_actor` is the game's fault. */
        STRAY
    }

    Pending(JsonObject json, Kind kind) {
        this(json, kind, System.nanoTime());
    }

    boolean isPerishable() {
        return kind == Kind.MOMENT || kind == Kind.STRAY;
    }

    String type() {
        return Json.text(json, "type");
    }

    /** The actor that it changes, or null. */
    String id() {
        return Json.text(json, "id");
    }

    /** The actors that an event needs on the roster. */
    static List<String> actorsIn(JsonObject json) {
        return List.of("from", "to", "actor").stream().map(field -> Json.text(json, field))
                .filter(Objects::nonNull).toList();
    }
}
