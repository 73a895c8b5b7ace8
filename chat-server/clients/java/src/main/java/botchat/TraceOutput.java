package botchat;

import com.google.gson.JsonObject;

/** How a line was handled. {@link #toString} has its tokens, entities and candidates. */
public final class TraceOutput extends BotOutput {
    TraceOutput(JsonObject json) {
        super(json);
    }

    /** Who spoke. */
    public String from() {
        return Json.text(json, "from");
    }

    /** What the line was taken to mean. */
    public String intent() {
        return Json.text(json, "intent");
    }

    /** The bot that was chosen to answer, or null. */
    public String bot() {
        return Json.text(json, "bot");
    }

    /** Why that bot was chosen, or why none was. */
    public String reason() {
        return Json.text(json, "reason");
    }
}
