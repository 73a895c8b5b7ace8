package botchat;

import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;

/** Time passes. */
public final class TickEvent extends Event {
    TickEvent() {
        super("tick");
    }

    /** This many ticks pass, instead of one. */
    public TickEvent count(long count) {
        set("count", count);
        return this;
    }

    /** Sets the calendar, which may jump either way. */
    public TickEvent now(OffsetDateTime now) {
        set("now", DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(now));
        return this;
    }
}
