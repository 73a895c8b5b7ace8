package botchat;

import java.util.Arrays;
import java.util.Collection;

/** Something that happened to a player or a bot, which bots may remark on. */
public final class GameEvent extends Event {
    GameEvent(String event, String actor) {
        super("game_event");
        set("event", event);
        set("actor", actor);
    }

    /** Adds a detail for rules: a boolean, a number, a text or a collection of texts. */
    public GameEvent arg(String key, Object value) {
        setKey("args", key, value);
        return this;
    }

    /** Exactly who sees it, instead of working that out from rooms and tiles. */
    public GameEvent heardBy(Collection<String> ids) {
        set("heard_by", ids);
        return this;
    }

    /** Exactly who sees it, instead of working that out from rooms and tiles. */
    public GameEvent heardBy(String... ids) {
        return heardBy(Arrays.asList(ids));
    }

    /** The channel whose members learn of it, and on which they answer. */
    public GameEvent channel(String channel) {
        set("channel", channel);
        return this;
    }

    /** Asks for a trace that explains what came of it. */
    public GameEvent trace() {
        set("trace", true);
        return this;
    }
}
