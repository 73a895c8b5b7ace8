package botchat;

import com.google.gson.JsonObject;

/**
 * An event was refused, and changed nothing. The exception is a {@link MovesEvent} that gets {@code unknown_actor},
 * whose other steps were taken.
 */
public final class ErrorOutput extends BotOutput {
    private final String event;

    ErrorOutput(JsonObject json, String event) {
        super(json);
        this.event = event;
    }

    /** The kind of fault, such as {@code unknown_actor} or {@code unavailable}. */
    public String code() {
        return Json.text(json, "code");
    }

    /** The cause, for a person. */
    public String message() {
        return Json.text(json, "message");
    }

    /** The event at fault as JSON, or null if the service named none. */
    public String event() {
        return event;
    }
}
