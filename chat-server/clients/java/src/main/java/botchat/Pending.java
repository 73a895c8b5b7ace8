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
        /** The game's own `moves` event, whose actors were all on the roster. It is never dropped. */
        MOVES,
        /** A `moves` event that the client made from the game's updates. */
        FOLDED,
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

    /** Whether its actors were all on the roster. If so, `unknown_actor` means that the service has lost one. */
    boolean isKnown() {
        if (entry != null) {
            return entry.isKnown && !actorsIn(json).isEmpty();
        }
        return kind == Kind.MOMENT || kind == Kind.MOVES;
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
        if ("moves".equals(Json.text(json, "type"))) {
            return Steps.in(json).stream().map(Steps::idOf).toList();
        }
        // The `to` of an `interact` is an NPC. The service knows it from a pack, even if the game never placed it.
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
