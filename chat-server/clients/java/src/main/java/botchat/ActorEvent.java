package botchat;

import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;

/** Adds a bot or a player, or changes some of its fields. A null value removes the field or the key. */
public final class ActorEvent extends Event {
    ActorEvent(String type, String id) {
        super(type);
        set("id", Objects.requireNonNull(id, "id"));
    }

    /** What players call the actor. */
    public ActorEvent name(String name) {
        set("name", name);
        return this;
    }

    /** Where it stands, on plane 0. North is up. */
    public ActorEvent tile(double x, double y) {
        return tile(x, y, 0);
    }

    /** Where it stands. Chat does not carry between planes. */
    public ActorEvent tile(double x, double y, int plane) {
        set("tile", Map.of("x", x, "y", y, "plane", plane));
        return this;
    }

    /** Where it stands, in whole tiles on plane 0. */
    public ActorEvent tile(int x, int y) {
        return tile(x, y, 0);
    }

    /** Where it stands, in whole tiles. */
    public ActorEvent tile(int x, int y, int plane) {
        return tile((double) x, (double) y, plane);
    }

    /** The room that it is in. */
    public ActorEvent room(String room) {
        set("room", room);
        return this;
    }

    /** A base level as displayed, by the skill's id or alias. */
    public ActorEvent level(String skill, Integer level) {
        setKey("levels", skill, level);
        return this;
    }

    /** The combat level as displayed. */
    public ActorEvent combatLevel(Integer level) {
        set("combat_level", level);
        return this;
    }

    /** How many it carries of an item, by the item's id or alias. */
    public ActorEvent item(String item, Integer count) {
        setKey("items", item, count);
        return this;
    }

    /** One key of what it is doing. A new {@code skill} clears the other keys. */
    public ActorEvent activity(String key, String value) {
        setKey("activity", key, value);
        return this;
    }

    /** A fact for rules: a boolean, a number, a text or a collection of texts. */
    public ActorEvent fact(String key, Object value) {
        setKey("facts", key, value);
        return this;
    }

    /** Overrides one trait of a bot's persona, such as {@code chattiness}. */
    public ActorEvent persona(String trait, Number value) {
        setKey("persona", trait, value);
        return this;
    }

    /** Replaces the list of ids that it ignores. */
    public ActorEvent ignores(Collection<String> ids) {
        set("ignores", ids);
        return this;
    }

    /** Replaces the list of ids that it ignores. */
    public ActorEvent ignores(String... ids) {
        return ignores(Arrays.asList(ids));
    }

    /** Replaces the list of channels that it is in, such as its guild's. */
    public ActorEvent channels(Collection<String> channels) {
        set("channels", channels);
        return this;
    }

    /** Replaces the list of channels that it is in, such as its guild's. */
    public ActorEvent channels(String... channels) {
        return channels(Arrays.asList(channels));
    }

    /** Narrows the host's actions for this bot. */
    public ActorEvent actions(Collection<String> actions) {
        set("actions", actions);
        return this;
    }

    /** Narrows the host's actions for this bot. */
    public ActorEvent actions(String... actions) {
        return actions(Arrays.asList(actions));
    }

    /** Narrows the places that this bot can lead to. */
    public ActorEvent places(Collection<String> places) {
        set("places", places);
        return this;
    }

    /** Narrows the places that this bot can lead to. */
    public ActorEvent places(String... places) {
        return places(Arrays.asList(places));
    }

    /** Removes a whole field, by its name in JSON, such as {@code tile} or {@code activity}. */
    public ActorEvent remove(String field) {
        set(field, null);
        return this;
    }
}
