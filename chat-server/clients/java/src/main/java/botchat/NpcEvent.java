package botchat;

import java.util.Map;
import java.util.Objects;

/** Puts a scripted NPC where the game has it. It replaces both the room and the tile. */
public final class NpcEvent extends Event {
    NpcEvent(String id) {
        super("npc");
        set("id", Objects.requireNonNull(id, "id"));
    }

    /** The room that it is in. */
    public NpcEvent room(String room) {
        set("room", room);
        return this;
    }

    /** Where it stands, on plane 0. */
    public NpcEvent tile(double x, double y) {
        return tile(x, y, 0);
    }

    /** Where it stands; its room's tile unless set. */
    public NpcEvent tile(double x, double y, int plane) {
        set("tile", Map.of("x", x, "y", y, "plane", plane));
        return this;
    }
}
