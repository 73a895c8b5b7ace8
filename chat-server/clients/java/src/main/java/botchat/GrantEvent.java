package botchat;

import java.util.Arrays;
import java.util.Collection;

/** Changes a player's progress with the NPCs, or the world's flags. */
public final class GrantEvent extends Event {
    GrantEvent(String player) {
        super("grant");
        set("player", player);
    }

    /** The flags to set. */
    public GrantEvent flags(Collection<String> flags) {
        set("flags", flags);
        return this;
    }

    /** The flags to set. */
    public GrantEvent flags(String... flags) {
        return flags(Arrays.asList(flags));
    }

    /** The clues to reveal. */
    public GrantEvent clues(Collection<String> clues) {
        set("clues", clues);
        return this;
    }

    /** The clues to reveal. */
    public GrantEvent clues(String... clues) {
        return clues(Arrays.asList(clues));
    }

    /** The flags to clear. */
    public GrantEvent clearFlags(Collection<String> flags) {
        set("clear_flags", flags);
        return this;
    }

    /** The flags to clear. */
    public GrantEvent clearFlags(String... flags) {
        return clearFlags(Arrays.asList(flags));
    }
}
