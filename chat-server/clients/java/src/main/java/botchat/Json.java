package botchat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Conversions between Java's values and Gson's. */
final class Json {
    private Json() {}

    static JsonElement of(Object value) {
        if (value == null) {
            return JsonNull.INSTANCE;
        } else if (value instanceof Boolean flag) {
            return new JsonPrimitive(flag);
        } else if (value instanceof Number number) {
            // JSON has no NaN or infinity. Sent as a string, such a value gets only its own event refused.
            boolean finite = Double.isFinite(number.doubleValue());
            return finite ? new JsonPrimitive(number) : new JsonPrimitive(number.toString());
        } else if (value instanceof byte[] bytes) {
            JsonArray array = new JsonArray();
            for (byte each : bytes) {
                array.add(Byte.toUnsignedInt(each));
            }
            return array;
        } else if (value instanceof Object[] values) {
            return of(Arrays.asList(values));
        } else if (value instanceof Collection<?> values) {
            JsonArray array = new JsonArray();
            values.forEach(each -> array.add(of(each)));
            return array;
        } else if (value instanceof Map<?, ?> map) {
            JsonObject object = new JsonObject();
            map.forEach((key, each) -> object.add(key.toString(), of(each)));
            return object;
        }
        return new JsonPrimitive(value.toString());
    }

    static JsonObject parseObject(String text) {
        try {
            return JsonParser.parseString(text).getAsJsonObject();
        } catch (RuntimeException cause) {
            throw new IllegalArgumentException("not a JSON object", cause);
        }
    }

    /** The field as a text, or null. */
    static String text(JsonObject object, String field) {
        return object.get(field) instanceof JsonPrimitive value ? value.getAsString() : null;
    }

    /** Whether the field is true. */
    static boolean flag(JsonObject object, String field) {
        return object.get(field) instanceof JsonPrimitive value && value.getAsBoolean();
    }

    /** The field as a list, which is empty if it is missing. */
    static <T> List<T> list(JsonObject object, String field, Function<JsonElement, T> read) {
        return object.get(field) instanceof JsonArray array ? array.asList().stream().map(read).toList() : List.of();
    }

    /** The field as a map, which is empty if it is missing. */
    static <T> Map<String, T> map(JsonObject object, String field, Function<JsonElement, T> read) {
        Map<String, T> map = new LinkedHashMap<>();
        if (object.get(field) instanceof JsonObject keys) {
            keys.asMap().forEach((key, value) -> map.put(key, read.apply(value)));
        }
        return Collections.unmodifiableMap(map);
    }

    /** The object in this field, which is added if it is missing. */
    static JsonObject child(JsonObject parent, String field) {
        if (!(parent.get(field) instanceof JsonObject)) {
            parent.add(field, new JsonObject());
        }
        return parent.getAsJsonObject(field);
    }
}
