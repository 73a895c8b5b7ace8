package botchat;

import com.google.gson.JsonObject;

/** A player has just said something that a moderator should see. */
public final class AlertOutput extends BotOutput {
    AlertOutput(JsonObject json) {
        super(json);
    }

    /** The first tick after the line. */
    public long tick() {
        return json.get("tick").getAsLong();
    }

    /** The player who said it. */
    public String from() {
        return Json.text(json, "from");
    }

    /** What is the matter, such as {@code distress}, {@code danger} or {@code abuse}. */
    public String kind() {
        return Json.text(json, "kind");
    }

    /** The channel of the line, or null. */
    public String channel() {
        return Json.text(json, "channel");
    }
}
