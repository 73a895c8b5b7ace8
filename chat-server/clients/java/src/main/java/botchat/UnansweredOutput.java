package botchat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;

/** A line that a bot has no sure answer to. Answer it with {@link Event#answer}, or unchecked with {@code Event.speak}. */
public final class UnansweredOutput extends BotOutput {
    UnansweredOutput(JsonObject json) {
        super(json);
    }

    /** Names the reply that is waiting. */
    public String id() {
        return Json.text(json, "id");
    }

    /** All that a language model needs, as the JSON of a chat completion request's {@code messages}. */
    public String brief() {
        return json.get("brief").toString();
    }

    /** The first tick after the line. */
    public long tick() {
        return json.get("tick").getAsLong();
    }

    /** The player who said it. */
    public String from() {
        return Json.text(json, "from");
    }

    /** The bot that it was for. */
    public String to() {
        return Json.text(json, "to");
    }

    /** The line as the player typed it, so not to be trusted. */
    public String text() {
        return Json.text(json, "text");
    }

    /** The channel of the line, or null. */
    public String channel() {
        return Json.text(json, "channel");
    }

    /** Whether the line was a whisper. */
    public boolean isPrivate() {
        return Json.flag(json, "private");
    }

    /** The intent that the bot took the line to have. */
    public String intent() {
        return Json.text(json, "intent");
    }

    /** What the bot will say unless it gets a better answer, or null. */
    public String filler() {
        return Json.text(json, "filler");
    }

    /** What the bot last said to the player in this session, or null. */
    public String lastLine() {
        return Json.text(json, "last_line");
    }

    /** The intents of the player's earlier lines in this session, oldest first. */
    public List<String> earlierIntents() {
        return Json.list(json, "earlier_intents", JsonElement::getAsString);
    }

    /** What the two are talking about, as a map from a type, such as {@code item}, to an id. */
    public Map<String, String> topics() {
        return Json.map(json, "topics", JsonElement::getAsString);
    }

    /** What the bot remembers of the player, by the note's name. */
    public Map<String, String> memory() {
        return Json.map(json, "memory", JsonElement::getAsString);
    }
}
