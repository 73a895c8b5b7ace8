package botchat;

import java.util.Arrays;
import java.util.Collection;

/** What the game can do, and how its world is set up. Only the fields that it carries change. */
public final class HostEvent extends Event {
    HostEvent() {
        super("host");
    }

    /** The actions that the game carries out. Bots promise no others. */
    public HostEvent actions(Collection<String> actions) {
        set("actions", actions);
        return this;
    }

    /** The actions that the game carries out. Bots promise no others. */
    public HostEvent actions(String... actions) {
        return actions(Arrays.asList(actions));
    }

    /** The places that bots can lead to; any, unless set. */
    public HostEvent places(Collection<String> places) {
        set("places", places);
        return this;
    }

    /** The places that bots can lead to; any, unless set. */
    public HostEvent places(String... places) {
        return places(Arrays.asList(places));
    }

    /** Changes one setting, such as {@code tick_ms}. */
    public HostEvent setting(String name, Object value) {
        setKey("settings", name, value);
        return this;
    }

    /** Sets what an item costs, in the smallest coin; null goes back to the packs' price. An event holds 2,000. */
    public HostEvent price(String item, Number price) {
        setKey("prices", item, price);
        return this;
    }

    /** Restarts the world's random numbers. The seed is read as unsigned. */
    public HostEvent seed(long seed) {
        set("seed", new java.math.BigInteger(Long.toUnsignedString(seed)));
        return this;
    }

    /** The client declares this by itself. With false, NPCs decline every trade and reward. */
    public HostEvent acks(boolean acks) {
        set("acks", acks);
        return this;
    }
}
