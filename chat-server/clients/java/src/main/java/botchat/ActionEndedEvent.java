package botchat;

/** An errand or a group that is over. It is ignored if the bot has no such errand or group. */
public final class ActionEndedEvent extends Event {
    ActionEndedEvent(String bot, String action) {
        super("action_ended");
        set("from", bot);
        set("action", action);
    }

    /** Why it ended, such as {@code arrived}, {@code gave_up} or {@code lost}. */
    public ActionEndedEvent reason(String reason) {
        set("reason", reason);
        return this;
    }

    /** The channel on which the bot says so. */
    public ActionEndedEvent channel(String channel) {
        set("channel", channel);
        return this;
    }
}
