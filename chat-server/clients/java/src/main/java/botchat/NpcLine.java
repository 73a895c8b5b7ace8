package botchat;

import com.google.gson.JsonObject;
import java.util.List;

/** The parts of an NPC's line, for games that draw a menu or speak it aloud. */
public final class NpcLine {
    private final JsonObject json;

    NpcLine(JsonObject json) {
        this.json = json;
    }

    /** The text without the list of options. */
    public String speech() {
        return Json.text(json, "speech");
    }

    /** The whole text as SSML, or null if it has no voice. */
    public String ssml() {
        return Json.text(json, "ssml");
    }

    /** What the player can choose now. */
    public List<Option> options() {
        return Json.list(json, "options", option -> new Option(option.getAsJsonObject()));
    }

    /** Whether the conversation with this NPC goes on after the line, so that a menu stays open. */
    public boolean open() {
        return Json.flag(json, "open");
    }

    /** One entry of a menu. */
    public static final class Option {
        private final JsonObject json;

        private Option(JsonObject json) {
            this.json = json;
        }

        /** The value to send with the verb {@code choose}. */
        public String key() {
            return Json.text(json, "key");
        }

        /** Its label. */
        public String text() {
            return Json.text(json, "text");
        }

        /** Whether the player has chosen it before. */
        public boolean asked() {
            return Json.flag(json, "asked");
        }

        /** A suspect's portrait, or null. */
        public String portrait() {
            return Json.text(json, "portrait");
        }
    }
}
