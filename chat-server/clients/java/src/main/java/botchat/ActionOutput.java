package botchat;

import com.google.gson.JsonObject;
import java.util.Map;

/** A request. Carry it out, or send {@link Event#actionFailed(ActionOutput)}. */
public final class ActionOutput extends BotOutput {
    private static final Map<String, Offer.Side> SIDES = Map.of("sell", Offer.Side.SELL, "buy", Offer.Side.BUY);

    ActionOutput(JsonObject json) {
        super(json);
    }

    /** When it is asked for. */
    public long tick() {
        return json.get("tick").getAsLong();
    }

    /** The bot or the NPC that is to act. */
    public String from() {
        return Json.text(json, "from");
    }

    /** The player that it is for; empty if it is for nobody in particular. */
    public String to() {
        return Json.text(json, "to");
    }

    /** Its name, such as {@code follow} or {@code trade}. */
    public String action() {
        return Json.text(json, "action");
    }

    /** Its arguments: each a Boolean, a Long, a Double, a String or a List of strings. */
    public Map<String, Object> args() {
        return Json.map(json, "args", OutputReader::fact);
    }

    /** The terms of an {@code offer}; null for any other action, and for one that lacks a term. */
    public Offer offer() {
        Map<String, Object> args = args();
        Offer.Side side = SIDES.get(String.valueOf(args.get("side")));
        if ("offer".equals(action()) && side != null && args.get("item") instanceof String item
                && args.get("count") instanceof Long count && args.get("price") instanceof Long price) {
            return new Offer(side, item, count, price);
        }
        return null;
    }

    /** What identifies a trade or a reward, for {@link BotChat#ack}; null for any other action. */
    public String key() {
        return Json.text(json, "key");
    }
}
