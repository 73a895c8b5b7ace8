package botchat;

import java.util.Arrays;
import java.util.Collection;

/** A typed line or a Quick Chat phrase. */
public final class ChatEvent extends Event {
    ChatEvent(String type, String from) {
        super(type);
        set("from", from);
    }

    /** The line as shown. For Quick Chat, it is used if the phrase book lacks the phrase. */
    public ChatEvent text(String text) {
        set("text", text);
        return this;
    }

    /** Addresses a bot at any distance, as a whisper does. */
    public ChatEvent to(String bot) {
        set("to", bot);
        return this;
    }

    /** Exactly who hears it, instead of working that out from rooms and tiles. */
    public ChatEvent heardBy(Collection<String> ids) {
        set("heard_by", ids);
        return this;
    }

    /** Exactly who hears it, instead of working that out from rooms and tiles. */
    public ChatEvent heardBy(String... ids) {
        return heardBy(Arrays.asList(ids));
    }

    /** The channel that it is said on. Any text will do, and comes back on the reply. */
    public ChatEvent channel(String channel) {
        set("channel", channel);
        return this;
    }

    /** Asks for a trace that explains the answer. */
    public ChatEvent trace() {
        set("trace", true);
        return this;
    }
}
