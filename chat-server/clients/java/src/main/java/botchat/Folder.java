package botchat;

import com.google.gson.JsonArray;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Folds each run of updates that only change a tile into one `moves` event, which costs the service far less.
 *
 * <p>A step cannot add an actor or change its role, so only the actors that the service has accepted are folded.
 * An update with a bad tile is left as it is. It gets its own error, and the other actors still move.
 */
final class Folder {
    /** The role, `bot` or `player`, of each actor that the service is known to have. */
    private final Map<String, String> roles = new HashMap<>();

    /** Returns the events to send in place of these. The result is never longer as JSON. */
    List<Pending> fold(List<Pending> events) {
        List<Pending> folded = new ArrayList<>();
        JsonArray run = null;
        for (Pending event : events) {
            JsonArray step = keepsRole(event) ? Steps.of(event.json()) : null;
            if (step == null) {
                dropOutdatedRoles(event);
                folded.add(event);
                run = null;
                continue;
            }
            if (run == null || run.size() == Steps.MAX_COUNT) {
                Event moves = Event.moves();
                folded.add(new Pending(moves.json, Pending.Kind.FOLDED));
                run = moves.json.getAsJsonArray("steps");
            }
            run.add(step);
        }
        return folded;
    }

    /** Learns from the answer to a batch which actors the service has. */
    void confirm(List<Pending> sent, Set<Integer> refusedIndexes) {
        for (int index = 0; index < sent.size(); index++) {
            Pending event = sent.get(index);
            dropOutdatedRoles(event);
            boolean isUpdate = event.type().equals("bot") || event.type().equals("player");
            if (isUpdate && !refusedIndexes.contains(index)) {
                roles.put(event.id(), event.type());
            }
        }
    }

    private boolean keepsRole(Pending event) {
        return event.type().equals(roles.get(event.id()));
    }

    /** A `reset` removes every actor. A `leave`, a `forget` or a change of role affects the one that it names. */
    private void dropOutdatedRoles(Pending event) {
        if (event.type().equals("reset")) {
            roles.clear();
        } else if (!keepsRole(event)) {
            roles.remove(event.id());
        }
    }
}
