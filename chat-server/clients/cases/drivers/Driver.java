import botchat.BotChat;
import botchat.BotOutput;
import botchat.ErrorOutput;
import botchat.Event;
import botchat.Options;
import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** Calls the Java client for the runner. See driver_process.py for the requests. */
final class Driver {
    private static final Gson GSON = new GsonBuilder().serializeNulls()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES).create();
    private static BotChat chat;

    private Driver() {}

    public static void main(String[] args) {
        PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().forEach(line -> {
            JsonArray request = JsonParser.parseString(line).getAsJsonArray();
            answers.println(GSON.toJson(call(request.get(0).getAsString(), request.get(1))));
        });
    }

    private static Object call(String name, JsonElement argument) {
        switch (name) {
            case "open" -> chat = BotChat.connect(options(argument.getAsJsonObject()));
            case "ack" -> chat.ack(argument.getAsString());
            case "close" -> chat.close();
            default -> {
                return answer(name, argument);
            }
        }
        return null;
    }

    private static Object answer(String name, JsonElement argument) {
        return switch (name) {
            case "send" -> argument.getAsJsonArray().asList().stream()
                    .map(event -> chat.send(Event.raw(event.toString()))).toList();
            case "poll" -> chat.pollAll().stream().map(Driver::asJson).toList();
            case "status" -> chat.status();
            case "unconfirmed" -> chat.unconfirmedEvents().stream().map(JsonParser::parseString).toList();
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Options options(JsonObject json) {
        return new Options(json.get("address").getAsString(), json.get("world").getAsString())
                .token(json.get("token").getAsString())
                .capacity(json.get("max_events").getAsInt(), json.get("max_outputs").getAsInt())
                .maxAge(Duration.ofMillis(json.get("max_age_ms").getAsLong()))
                .timeout(Duration.ofMillis(json.get("timeout_ms").getAsLong()))
                .maxBackoff(Duration.ofMillis(json.get("max_backoff_ms").getAsLong()));
    }

    private static JsonObject asJson(BotOutput output) {
        JsonObject json = JsonParser.parseString(output.toString()).getAsJsonObject();
        if (output instanceof ErrorOutput error) {
            json.add("event", JsonParser.parseString(error.event()));
        }
        return json;
    }
}
