package botchat;

/**
 * The terms that a bot has agreed to. The game's own trade carries them out.
 *
 * @param side what the bot does
 * @param item the item's id
 * @param count how many change hands
 * @param price the total, in the smallest coin; 0 for a gift
 */
public record Offer(Side side, String item, long count, long price) {
    /** A side of a trade, as the bot sees it. */
    public enum Side {
        SELL,
        BUY
    }
}
