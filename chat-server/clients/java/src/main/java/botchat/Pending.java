package botchat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Objects;

/**
 * An event on its way to the service.
 *
 * @param json the event, which nobody changes any more
 * @param kind how it is treated if it is late or refused
 * @param bornAt when it was made, by {@link System#nanoTime}
 * @param entry its place in the journal, or null
 */
record Pending(JsonObject json, Kind kind, long bornAt, Journal.Entry entry) {
    enum Kind {
        /** A change to the host, the roster or what the service stores. It is never dropped. */
        CHANGE,
        /** The whole state of the host or of one actor. */
        MERGED,
        /** Chat, a tick or the like, which is worthless once it is old. */
        MOMENT,
        /** A moment that names an actor who was not on the roster, so `unknown_actor` is the game's fault. */
        STRAY
    }

    Pending(JsonObject json, Kind kind) {
        this(json, kind, System.nanoTime(), null);
    }

    Pending(Journal.Entry entry) {
        this(entry.event, Kind.CHANGE, System.nanoTime(), entry);
    }

    /** Whether the actors that it needs were on the roster, so that `unknown_actor` is not the game's fault. */
    boolean isKnown() {
        return entry == null ? kind == Kind.MOMENT : entry.isKnown && !actorsIn(json).isEmpty();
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
        // The `to` of a click is an NPC, which the game need not have placed.
        boolean isClick = "interact".equals(Json.text(json, "type"));
        List<String> fields = isClick ? List.of("from") : List.of("from", "to", "actor", "player");
        return fields.stream().map(field -> Json.text(json, field)).filter(Objects::nonNull).toList();
    }

    /** The keys in an `ack`; none for any other event. */
    static List<String> keysAckedBy(JsonObject json) {
        if (!"ack".equals(Json.text(json, "type"))) {
            return List.of();
        }
        return Json.list(json, "keys", key -> key).stream().filter(JsonElement::isJsonPrimitive)
                .map(JsonElement::getAsString).toList();
    }
}
