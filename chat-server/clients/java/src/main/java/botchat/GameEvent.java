package botchat;

import java.util.Arrays;
import java.util.Collection;

/** Something that happened to a player, which bots nearby may remark on. */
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
}
