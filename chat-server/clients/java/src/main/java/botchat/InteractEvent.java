package botchat;

/** A player clicked on a scripted NPC or on one of its options. */
public final class InteractEvent extends Event {
    InteractEvent(String player, String npc, String verb) {
        super("interact");
        set("from", player);
        set("to", npc);
        set("verb", verb);
    }

    /** What the verb needs: a topic, an item, an option's key, a clue or a character. */
    public InteractEvent value(String value) {
        set("value", value);
        return this;
    }
}
