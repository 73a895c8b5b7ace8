package botchat;

import com.google.gson.JsonObject;

/** A line to show. */
public final class SayOutput extends BotOutput {
    SayOutput(JsonObject json) {
        super(json);
    }

    /** When it is said. */
    public long tick() {
        return json.get("tick").getAsLong();
    }

    /** The bot or the NPC that says it, or {@code narrator}. */
    public String from() {
        return Json.text(json, "from");
    }

    /** The player or bot that it is said to; empty if it is for nobody in particular. */
    public String to() {
        return Json.text(json, "to");
    }

    /** What it answers: an intent, a game event's name, a chatter script's name, or {@code speak}. */
    public String intent() {
        return Json.text(json, "intent");
    }

    /** The line as shown. */
    public String text() {
        return Json.text(json, "text");
    }

    /** The line as a phrase, or null if it is typed. */
    public Phrase quickChat() {
        return json.get("quick_chat") instanceof JsonObject phrase ? OutputReader.phrase(phrase) : null;
    }

    /** The channel to say it on, or null. */
    public String channel() {
        return Json.text(json, "channel");
    }

    /** Whether it is a whisper, which only {@link #to} should see. */
    public boolean isPrivate() {
        return Json.flag(json, "private");
    }

    /** The parts of the line, or null unless a scripted NPC says it. */
    public NpcLine npc() {
        return json.get("npc") instanceof JsonObject line ? new NpcLine(line) : null;
    }
}
