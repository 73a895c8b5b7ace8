package botchat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.List;

/** Turns the service's JSON into outputs. */
final class OutputReader {
    private OutputReader() {}

    static BotOutput read(JsonObject json) {
        return switch (String.valueOf(Json.text(json, "type"))) {
            case "say" -> new SayOutput(json);
            case "action" -> new ActionOutput(json);
            case "progress" -> new ProgressOutput(json);
            case "alert" -> new AlertOutput(json);
            case "unanswered" -> new UnansweredOutput(json);
            case "trace" -> new TraceOutput(json);
            case "error" -> new ErrorOutput(json, null);
            default -> new BotOutput(json);
        };
    }

    static Phrase phrase(JsonObject json) {
        return new Phrase(json.get("phrase").getAsInt(), bytes(json.getAsJsonArray("to_server")),
                bytes(json.getAsJsonArray("to_client")));
    }

    private static byte[] bytes(JsonArray numbers) {
        byte[] bytes = new byte[numbers.size()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) numbers.get(i).getAsInt();
        }
        return bytes;
    }

    static Object fact(JsonElement element) {
        if (element instanceof JsonArray array) {
            List<Object> values = new ArrayList<>();
            array.forEach(each -> values.add(fact(each)));
            return List.copyOf(values);
        } else if (!element.isJsonPrimitive()) {
            return element.toString();
        }
        JsonPrimitive value = element.getAsJsonPrimitive();
        if (value.isBoolean()) {
            return value.getAsBoolean();
        } else if (value.isString()) {
            return value.getAsString();
        } else if (value.getAsString().matches("-?\\d+")) {
            return value.getAsLong();
        }
        return value.getAsDouble();
    }
}
