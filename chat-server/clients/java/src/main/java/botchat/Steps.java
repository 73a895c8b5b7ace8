package botchat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;
import java.util.Set;

/** The steps of a `moves` event. A step is an array of an actor's id, x, y and an optional plane. */
final class Steps {
    // These are the service's limits. It refuses a whole `moves` event that breaks one of them.
    static final int MAX_COUNT = 200_000;
    private static final int MAX_COORDINATE = 10_000_000;

    private static final Set<String> MOVES_FIELDS = Set.of("type", "steps");
    private static final Set<String> UPDATE_FIELDS = Set.of("type", "id", "tile");
    private static final Set<String> TILE_FIELDS = Set.of("x", "y", "plane");

    private Steps() {}

    /** Returns the steps of a `moves` event that the service will accept, and no steps for any other event. */
    static List<JsonArray> in(JsonObject event) {
        if (!"moves".equals(Json.text(event, "type")) || !MOVES_FIELDS.equals(event.keySet())) {
            return List.of();
        }
        List<JsonElement> steps = Json.list(event, "steps", step -> step);
        boolean isAccepted = steps.size() <= MAX_COUNT && steps.stream().allMatch(Steps::isValid);
        return isAccepted ? Json.list(event, "steps", JsonElement::getAsJsonArray) : List.of();
    }

    /** Returns a `bot` or `player` event as a step, or null unless a valid tile is all that it changes. */
    static JsonArray of(JsonObject update) {
        if (!(update.get("tile") instanceof JsonObject tile)) {
            return null;
        }
        if (!UPDATE_FIELDS.equals(update.keySet()) || !TILE_FIELDS.containsAll(tile.keySet())) {
            return null;
        }
        JsonArray step = new JsonArray(4);
        step.add(update.get("id"));
        step.add(tile.get("x"));
        step.add(tile.get("y"));
        if (tile.has("plane")) {
            step.add(tile.get("plane"));
        }
        return isValid(step) ? step : null;
    }

    static String idOf(JsonArray step) {
        return step.get(0).getAsString();
    }

    static JsonObject tileOf(JsonArray step) {
        JsonObject tile = new JsonObject();
        tile.add("x", step.get(1));
        tile.add("y", step.get(2));
        if (step.size() == 4) {
            tile.add("plane", step.get(3));
        }
        return tile;
    }

    private static boolean isValid(JsonElement element) {
        if (!(element instanceof JsonArray step) || step.size() < 3 || step.size() > 4) {
            return false;
        }
        boolean hasId = step.get(0) instanceof JsonPrimitive id && id.isString();
        boolean isOnMap = isWithin(step.get(1), MAX_COORDINATE) && isWithin(step.get(2), MAX_COORDINATE);
        return hasId && isOnMap && (step.size() == 3 || isPlane(step.get(3)));
    }

    private static boolean isPlane(JsonElement value) {
        return isWithin(value, Integer.MAX_VALUE) && value.getAsDouble() % 1 == 0;
    }

    private static boolean isWithin(JsonElement value, int limit) {
        return value instanceof JsonPrimitive number && number.isNumber() && Math.abs(number.getAsDouble()) <= limit;
    }
}
