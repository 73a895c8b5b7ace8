package botchat;

import com.google.gson.JsonObject;

/** A player has got further with the NPCs. */
public final class ProgressOutput extends BotOutput {
    ProgressOutput(JsonObject json) {
        super(json);
    }

    /** When it happened. */
    public long tick() {
        return json.get("tick").getAsLong();
    }

    /** The player, or null for a world-wide flag that the game set. */
    public String player() {
        return Json.text(json, "player");
    }

    /** Such as {@code flag}, {@code clue}, {@code interview}, {@code case_solved} or {@code case_failed}. */
    public String kind() {
        return Json.text(json, "kind");
    }

    /** The id of the flag, clue, NPC or case. */
    public String name() {
        return Json.text(json, "name");
    }
}
