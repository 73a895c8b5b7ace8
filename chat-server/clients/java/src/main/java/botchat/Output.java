package botchat;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/** A fixed set of outputs and fields, from {@link BotChat#poll}. {@link BotOutput} has them all. */
public sealed interface Output {
    /**
     * A line to show.
     *
     * @param tick when it is said
     * @param from the bot that says it
     * @param to the player or bot that it is said to; empty if it is for nobody in particular
     * @param intent the intent or the game event that it answers
     * @param text the line as shown
     * @param quickChat the line as a phrase, or null if it is typed
     * @param channel the channel of the line that it answers, or null
     */
    record Say(long tick, String from, String to, String intent, String text, Phrase quickChat, String channel)
            implements Output {}

    /**
     * A request. Carry it out, or send {@link Event#actionFailed(Output.Action)}.
     *
     * @param tick when it is asked for
     * @param from the bot that is to act
     * @param to the player that it is for; empty if it is for nobody in particular
     * @param action its name, such as {@code follow}
     * @param args each a Boolean, a Long, a Double, a String or a List of strings
     */
    record Action(long tick, String from, String to, String action, Map<String, Object> args) implements Output {}

    /**
     * How a line that asked for a trace was handled.
     *
     * @param from who spoke
     * @param intent what the line was taken to mean
     * @param bot the bot that was chosen to answer, or null
     * @param reason why that bot, or why none
     * @param json the whole trace, with its tokens, entities and candidates
     */
    record Trace(String from, String intent, String bot, String reason, String json) implements Output {}

    /**
     * An event was refused, and changed nothing.
     *
     * @param code the kind of fault, such as {@code unknown_actor}
     * @param message the cause, for a person
     * @param event the event at fault as JSON, or null if the service named none
     */
    record Refusal(String code, String message, String event) implements Output {}

    /**
     * A Quick Chat phrase with its slots filled.
     *
     * @param phrase the phrase's id
     * @param toServer the slot bytes that a client would send
     * @param toClient the slot bytes that the server would send on
     */
    record Phrase(int phrase, byte[] toServer, byte[] toClient) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Phrase that && phrase == that.phrase
                    && Arrays.equals(toServer, that.toServer) && Arrays.equals(toClient, that.toClient);
        }

        @Override
        public int hashCode() {
            return Objects.hash(phrase, Arrays.hashCode(toServer), Arrays.hashCode(toClient));
        }

        @Override
        public String toString() {
            return "Phrase[phrase=%d, toServer=%s, toClient=%s]"
                    .formatted(phrase, Arrays.toString(toServer), Arrays.toString(toClient));
        }
    }
}
