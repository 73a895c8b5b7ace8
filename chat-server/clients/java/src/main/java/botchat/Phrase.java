package botchat;

import java.util.Arrays;
import java.util.Objects;

/**
 * A Quick Chat phrase with its slots filled.
 *
 * @param phrase the phrase's id
 * @param toServer the slot bytes that a client would send
 * @param toClient the slot bytes that the server would send on
 */
public record Phrase(int phrase, byte[] toServer, byte[] toClient) {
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
