package botchat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The host's prices, which may be more than one event can hold. */
final class Prices {
    private static final int MAX_PER_EVENT = 2000;

    /** A removed price stays as a null, because a `reset` leaves the service's prices as they are. */
    private final Map<String, JsonElement> prices = new LinkedHashMap<>();
    /** It is null after a change. The roster is frozen for every batch, so this must not be made anew each time. */
    private List<JsonObject> events;

    void update(JsonObject changes) {
        prices.putAll(changes.asMap());
        events = null;
    }

    /** The `host` events that set every price. Nothing changes them afterwards. */
    List<JsonObject> events() {
        if (events == null) {
            events = new ArrayList<>();
            List<String> items = List.copyOf(prices.keySet());
            for (int start = 0; start < items.size(); start += MAX_PER_EVENT) {
                events.add(eventFor(items.subList(start, Math.min(start + MAX_PER_EVENT, items.size()))));
            }
        }
        return events;
    }

    private JsonObject eventFor(List<String> items) {
        JsonObject event = Event.host().json;
        items.forEach(item -> Json.child(event, "prices").add(item, prices.get(item)));
        return event;
    }
}
