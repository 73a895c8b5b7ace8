package botchat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The host event, every actor and each NPC's placement, merged as the service would merge them. */
final class Roster {
    /** The roster at one moment. It is safe to read without a lock until {@link #thaw}. */
    record Frozen(JsonObject host, List<JsonObject> prices, Map<String, JsonObject> actors,
            Map<String, JsonObject> npcs) {}

    static final List<String> MAPS = List.of("levels", "items", "activity", "facts", "persona", "settings", "prices");

    private final Table npcs = new Table();
    private final Prices prices = new Prices();
    private Table actors = new Table();
    /** It is replaced on each change, so that it can be shared. */
    private JsonObject host = Event.host().acks(true).json;

    void updateHost(JsonObject event) {
        JsonObject changes = event.deepCopy();
        // In a host event, null means no change.
        changes.entrySet().removeIf(field -> field.getValue().isJsonNull());
        if (changes.remove("prices") instanceof JsonObject changed) {
            prices.update(changed);
        }
        host = host.deepCopy();
        merge(host, changes);
    }

    void update(String id, JsonObject event) {
        JsonObject actor = actors.edit(id);
        if (event.get("activity") instanceof JsonObject next && actor.get("activity") instanceof JsonObject last) {
            String skill = Json.text(next, "skill");
            if (skill != null && !skill.equals(Json.text(last, "skill"))) {
                actor.remove("activity");
            }
        }
        merge(actor, event);
    }

    void move(String id, JsonObject tile) {
        actors.edit(id).add("tile", tile);
    }

    void place(String id, JsonObject event) {
        npcs.put(id, event);
    }

    void remove(String id) {
        actors.put(id, null);
    }

    void forget(String id) {
        remove(id);
        JsonPrimitive forgotten = new JsonPrimitive(id);
        List<String> ignorers = actors.find(
                actor -> actor.get("ignores") instanceof JsonArray ignores && ignores.contains(forgotten));
        for (String ignorer : ignorers) {
            JsonObject actor = actors.edit(ignorer);
            // The list itself may be part of an event that is being sent.
            JsonArray rest = actor.getAsJsonArray("ignores").deepCopy();
            rest.asList().removeIf(forgotten::equals);
            actor.add("ignores", rest);
        }
    }

    /** Removes the actors. As in the service, NPCs stay where they are. */
    void clear() {
        actors = new Table();
    }

    boolean contains(String id) {
        return actors.get(id) != null || npcs.get(id) != null;
    }

    boolean hasActor(String id) {
        return actors.get(id) != null;
    }

    Frozen freeze() {
        return new Frozen(host, prices.events(), actors.freeze(), npcs.freeze());
    }

    void thaw() {
        actors.thaw();
        npcs.thaw();
    }

    /** Splits a merged event into one for each value, so that a bad value does not take the rest with it. */
    static List<JsonObject> split(JsonObject event) {
        JsonObject bare = new JsonObject();
        bare.add("type", event.get("type"));
        if (event.has("id")) {
            bare.add("id", event.get("id"));
        }
        List<JsonObject> pieces = new ArrayList<>(List.of(bare));
        for (String field : event.keySet()) {
            // An activity is not split, because an event with a new `skill` clears the keys that were sent before it.
            if (MAPS.contains(field) && !field.equals("activity") && event.get(field) instanceof JsonObject map) {
                for (String key : map.keySet()) {
                    JsonObject piece = bare.deepCopy();
                    Json.child(piece, field).add(key, map.get(key));
                    pieces.add(piece);
                }
            } else if (!bare.has(field)) {
                JsonObject piece = bare.deepCopy();
                piece.add(field, event.get(field));
                pieces.add(piece);
            }
        }
        return pieces;
    }

    private static void merge(JsonObject state, JsonObject changes) {
        for (String field : changes.keySet()) {
            JsonElement value = changes.get(field);
            if (MAPS.contains(field) && value instanceof JsonObject keys) {
                JsonObject map = Json.child(state, field);
                for (String key : keys.keySet()) {
                    map.remove(key);
                    if (!keys.get(key).isJsonNull()) {
                        map.add(key, keys.get(key));
                    }
                }
            } else if (value.isJsonNull() && !field.equals("ignores")) {
                state.remove(field);
            } else {
                // A null `ignores` is kept, as it empties the list. Without the field, the bot's memory would decide.
                state.add(field, value);
            }
        }
    }
}
