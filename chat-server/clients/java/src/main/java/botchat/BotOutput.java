package botchat;

import com.google.gson.JsonObject;

/**
 * Something for the game to do or know, from {@link BotChat#pollAll}. Later releases add subclasses and
 * methods, so skip those that you don't know. A type that is newer than this client has no subclass.
 */
public class BotOutput {
    final JsonObject json;

    BotOutput(JsonObject json) {
        this.json = json;
    }

    /** Its type in JSON, such as {@code say}. */
    public final String type() {
        return Json.text(json, "type");
    }

    /** The whole output as JSON, with any fields that are newer than this client. */
    @Override
    public String toString() {
        return json.toString();
    }
}
