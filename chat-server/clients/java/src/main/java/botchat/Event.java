package botchat;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Objects;

/**
 * Something that happened in the game. Each factory starts one type of event, and its methods add
 * the optional fields. {@link BotChat#send} takes a copy, so an event may be changed and sent again.
 */
public class Event {
    final JsonObject json = new JsonObject();

    Event(String type) {
        json.addProperty("type", type);
    }

    /** Declares what the game can do, and changes the world's settings. */
    public static HostEvent host() {
        return new HostEvent();
    }

    /** Adds a bot, or changes only the fields that the event carries. */
    public static ActorEvent bot(String id) {
        return new ActorEvent("bot", id);
    }

    /** Adds a player, or changes only the fields that the event carries. */
    public static ActorEvent player(String id) {
        return new ActorEvent("player", id);
    }

    /** Moves many bots and players at once. */
    public static MovesEvent moves() {
        return new MovesEvent();
    }

    /** A typed line. */
    public static ChatEvent chat(String from, String text) {
        return new ChatEvent("chat", from).text(text);
    }

    /** A Quick Chat phrase, with the slot bytes that the player's client sent. */
    public static ChatEvent quickChat(String from, int phrase, byte[] data) {
        ChatEvent event = new ChatEvent("quick_chat", from);
        event.set("phrase", phrase);
        event.set("data", data == null ? new byte[0] : data);
        return event;
    }

    /** Something happened to a player or a bot, such as {@code level_up} or {@code death}. */
    public static GameEvent gameEvent(String event, String actor) {
        return new GameEvent(event, actor);
    }

    /** The game could not do what a bot asked, so the bot apologises. */
    public static ActionFailedEvent actionFailed(String bot, String player, String action) {
        return new ActionFailedEvent(bot, player, action);
    }

    /** The game could not carry out this output. */
    public static ActionFailedEvent actionFailed(ActionOutput action) {
        ActionFailedEvent event = actionFailed(action.from(), action.to(), action.action());
        action.args().forEach(event::arg);
        return event;
    }

    /** A bot's errand, such as {@code follow}, or its group is over, so the bot says so. */
    public static ActionEndedEvent actionEnded(String bot, String action) {
        return new ActionEndedEvent(bot, action);
    }

    /** Has a bot say a line of the game's own. */
    public static SpeakEvent speak(String bot, String text) {
        return new SpeakEvent(bot, text);
    }

    /** Has the bot answer this line, where it was said. */
    public static SpeakEvent speak(UnansweredOutput line, String text) {
        return speak(line.to(), text).to(line.from()).channel(line.channel()).privately(line.isPrivate());
    }

    /** Hands over a language model's answer to this line, for the engine to check. */
    public static SpeakEvent answer(UnansweredOutput line, String text) {
        SpeakEvent event = speak(line.to(), text);
        event.set("answers", line.id());
        return event;
    }

    /** Puts a scripted NPC where the game has it. */
    public static NpcEvent npc(String id) {
        return new NpcEvent(id);
    }

    /** A player clicked on a scripted NPC, with a verb such as {@code talk}, {@code give} or {@code choose}. */
    public static InteractEvent interact(String player, String npc, String verb) {
        return new InteractEvent(player, npc, verb);
    }

    /** Changes a player's progress with the NPCs. For world-wide flags, the player may be null. */
    public static GrantEvent grant(String player) {
        return new GrantEvent(player);
    }

    /** Lets a player start a case again. */
    public static Event resetCase(String player, String caseId) {
        Event event = new Event("reset_case");
        event.set("player", player);
        event.set("case", caseId);
        return event;
    }

    /** Takes an actor off the roster. Memory is kept. */
    public static Event leave(String id) {
        return about("leave", id);
    }

    /** Erases everything about a player, who also leaves. */
    public static Event forget(String id) {
        return about("forget", id);
    }

    /** Empties the roster. Memory is kept. */
    public static Event reset() {
        return new Event("reset");
    }

    /** One tick passes. */
    public static TickEvent tick() {
        return new TickEvent();
    }

    /**
     * Any event as JSON text, for types and fields that are newer than this client.
     *
     * @throws IllegalArgumentException unless it is an object with a {@code type}
     */
    public static Event raw(String json) {
        JsonObject fields = Json.parseObject(json);
        if (Json.text(fields, "type") == null) {
            throw new IllegalArgumentException("an event needs a type");
        }
        Event event = new Event(null);
        fields.entrySet().forEach(field -> event.json.add(field.getKey(), field.getValue()));
        return event;
    }

    /** The event as JSON. */
    @Override
    public String toString() {
        return json.toString();
    }

    final void set(String field, Object value) {
        json.add(field, Json.of(value));
    }

    final void setKey(String field, String key, Object value) {
        Json.child(json, field).add(key, Json.of(value));
    }

    static Event ack(String key) {
        Event event = new Event("ack");
        event.set("keys", List.of(key));
        return event;
    }

    private static Event about(String type, String id) {
        Event event = new Event(type);
        event.set("id", Objects.requireNonNull(id, "id"));
        return event;
    }
}
