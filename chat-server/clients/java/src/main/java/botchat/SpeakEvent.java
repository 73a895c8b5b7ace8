package botchat;

/** A line of the game's own for a bot to say. */
public final class SpeakEvent extends Event {
    SpeakEvent(String bot, String text) {
        super("speak");
        set("from", bot);
        set("text", text);
    }

    /** The actor that it speaks to. A player can then answer without naming the bot. */
    public SpeakEvent to(String actor) {
        set("to", actor);
        return this;
    }

    /** The channel to say it on. */
    public SpeakEvent channel(String channel) {
        set("channel", channel);
        return this;
    }

    /** Whether it is a whisper to {@link #to}. */
    public SpeakEvent privately(boolean isPrivate) {
        set("private", isPrivate);
        return this;
    }
}
