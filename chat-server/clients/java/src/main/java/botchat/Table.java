package botchat;

import com.google.gson.JsonObject;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A map from ids to states, which can be frozen so that another thread may read it without a lock. Freezing copies
 * nothing. Instead, changes are collected in a second map, and are applied when the table thaws.
 */
final class Table {
    private final Map<String, JsonObject> states = new LinkedHashMap<>();
    /** The changes since the freeze, with null for a removal. It is null unless the table is frozen. */
    private Map<String, JsonObject> changes;

    /** The state, which the caller must not change, or null. */
    JsonObject get(String id) {
        return changes != null && changes.containsKey(id) ? changes.get(id) : states.get(id);
    }

    /** The state for the caller to change. It is added if it is missing. */
    JsonObject edit(String id) {
        JsonObject state = get(id);
        if (state == null) {
            put(id, new JsonObject());
        } else if (changes != null && !changes.containsKey(id)) {
            put(id, state.deepCopy());
        }
        return get(id);
    }

    /** Replaces the state, or with null removes it. */
    void put(String id, JsonObject state) {
        if (changes != null) {
            changes.put(id, state);
        } else if (state == null) {
            states.remove(id);
        } else {
            states.put(id, state);
        }
    }

    /** The ids whose state passes a test. */
    List<String> find(Predicate<JsonObject> test) {
        Stream<String> added = changes == null ? Stream.empty()
                : changes.keySet().stream().filter(id -> !states.containsKey(id));
        return Stream.concat(states.keySet().stream(), added)
                .filter(id -> get(id) != null && test.test(get(id))).toList();
    }

    /** A view in which nothing changes until {@link #thaw}. */
    Map<String, JsonObject> freeze() {
        changes = new LinkedHashMap<>();
        return Collections.unmodifiableMap(states);
    }

    void thaw() {
        Map<String, JsonObject> waiting = changes;
        changes = null;
        if (waiting != null) {
            waiting.forEach(this::put);
        }
    }
}
