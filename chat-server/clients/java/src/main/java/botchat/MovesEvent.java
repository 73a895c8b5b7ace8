package botchat;

import com.google.gson.JsonArray;
import java.util.List;
import java.util.Objects;

/**
 * Moves up to 200,000 bots and players that are already on the roster. If an id is not on the roster, the others
 * still move and the event gets an {@code unknown_actor} error. If a tile is out of range, nobody moves.
 */
public final class MovesEvent extends Event {
    private final JsonArray steps = new JsonArray();

    MovesEvent() {
        super("moves");
        json.add("steps", steps);
    }

    /** Moves an actor to a tile on plane 0. */
    public MovesEvent step(String id, double x, double y) {
        steps.add(Json.of(List.of(Objects.requireNonNull(id, "id"), x, y)));
        return this;
    }

    /** Moves an actor to a tile on any plane. */
    public MovesEvent step(String id, double x, double y, int plane) {
        steps.add(Json.of(List.of(Objects.requireNonNull(id, "id"), x, y, plane)));
        return this;
    }
}
