package botchat;

/** An action that the game could not carry out. */
public final class ActionFailedEvent extends Event {
    ActionFailedEvent(String bot, String player, String action) {
        super("action_failed");
        set("from", bot);
        set("to", player);
        set("action", action);
    }

    /** Adds a detail for rules: a boolean, a number, a text or a collection of texts. */
    public ActionFailedEvent arg(String key, Object value) {
        setKey("args", key, value);
        return this;
    }

    /** The channel for the apology. */
    public ActionFailedEvent channel(String channel) {
        set("channel", channel);
        return this;
    }
}
