package botchat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns the service's JSON into outputs. */
final class OutputReader {
    private OutputReader() {}

    /** Returns null for a type that this client does not know. */
    static Output read(JsonObject json) {
        String from = Json.text(json, "from");
        String to = Json.text(json, "to");
        String intent = Json.text(json, "intent");
        return switch (String.valueOf(Json.text(json, "type"))) {
            case "say" -> new Output.Say(json.get("tick").getAsLong(), from, to, intent, Json.text(json, "text"),
                    phrase(json.get("quick_chat")), Json.text(json, "channel"));
            case "action" -> new Output.Action(json.get("tick").getAsLong(), from, to, Json.text(json, "action"),
                    args(Json.child(json, "args")));
            case "trace" -> new Output.Trace(from, intent, Json.text(json, "bot"), Json.text(json, "reason"),
                    json.toString());
            case "error" -> refusal(json, null);
            default -> null;
        };
    }

    static Output.Refusal refusal(JsonObject json, String event) {
        return new Output.Refusal(Json.text(json, "code"), Json.text(json, "message"), event);
    }

    private static Output.Phrase phrase(JsonElement element) {
        if (!(element instanceof JsonObject json)) {
            return null;
        }
        return new Output.Phrase(json.get("phrase").getAsInt(), bytes(json.getAsJsonArray("to_server")),
                bytes(json.getAsJsonArray("to_client")));
    }

    private static byte[] bytes(JsonArray numbers) {
        byte[] bytes = new byte[numbers.size()];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) numbers.get(i).getAsInt();
        }
        return bytes;
    }

    private static Map<String, Object> args(JsonObject json) {
        Map<String, Object> args = new LinkedHashMap<>();
        json.entrySet().forEach(arg -> args.put(arg.getKey(), fact(arg.getValue())));
        return Collections.unmodifiableMap(args);
    }

    private static Object fact(JsonElement element) {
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
