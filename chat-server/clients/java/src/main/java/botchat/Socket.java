package botchat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One WebSocket, with one batch in flight at a time. */
final class Socket implements WebSocket.Listener, AutoCloseable {
    private final Options options;
    private final Inbox inbox;
    private final StringBuilder message = new StringBuilder();
    private WebSocket webSocket;
    private volatile CompletableFuture<JsonObject> answer = new CompletableFuture<>();
    private volatile IOException failure;

    private Socket(Options options, Inbox inbox) {
        this.options = options;
        this.inbox = inbox;
    }

    static Socket open(HttpClient http, Options options, Inbox inbox) throws IOException, InterruptedException {
        Socket socket = new Socket(options, inbox);
        WebSocket.Builder builder = http.newWebSocketBuilder().connectTimeout(options.timeout);
        if (options.token != null) {
            builder.header("Authorization", "Bearer " + options.token);
        }
        CompletableFuture<WebSocket> opening = builder.buildAsync(options.socketUri(), socket);
        try {
            socket.webSocket = socket.await(opening);
        } catch (IOException | InterruptedException cause) {
            opening.thenAccept(WebSocket::abort);
            throw cause;
        }
        return socket;
    }

    /** Sends a numbered batch, and waits for its answer. */
    JsonObject exchange(String batch) throws IOException, InterruptedException {
        answer = new CompletableFuture<>();
        if (failure != null) {
            throw failure;
        }
        await(webSocket.sendText(batch, true));
        return await(answer);
    }

    @Override
    public CompletionStage<?> onText(WebSocket source, CharSequence part, boolean last) {
        message.append(part);
        if (last) {
            receive(JsonParser.parseString(message.toString()));
            message.setLength(0);
        }
        source.request(1);
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket source, int status, String reason) {
        fail(new IOException("the service closed the connection: " + status + " " + reason));
        return null;
    }

    @Override
    public void onError(WebSocket source, Throwable cause) {
        fail(new IOException(cause.toString(), cause));
    }

    @Override
    public void close() {
        webSocket.abort();
    }

    /** An object answers our batch. An array holds the outputs of the service's clock, or refuses our batch. */
    private void receive(JsonElement json) {
        if (json instanceof JsonObject numbered) {
            answer.complete(numbered);
            return;
        }
        for (JsonElement element : json.getAsJsonArray()) {
            BotOutput output = OutputReader.read(element.getAsJsonObject());
            if (output instanceof ErrorOutput refusal) {
                fail(new IOException("the service refused a batch: " + refusal.code() + ": " + refusal.message()));
            } else {
                inbox.add(output, System.nanoTime());
            }
        }
    }

    private void fail(IOException cause) {
        failure = cause;
        answer.completeExceptionally(cause);
    }

    private <T> T await(CompletableFuture<T> future) throws IOException, InterruptedException {
        try {
            return future.get(options.timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException cause) {
            throw new IOException("no answer in " + options.timeout.toMillis() + " ms", cause);
        } catch (ExecutionException wrapper) {
            if (wrapper.getCause() instanceof WebSocketHandshakeException refused) {
                throw new IOException(describe(refused.getResponse()), refused);
            }
            throw new IOException(wrapper.getCause().toString(), wrapper.getCause());
        }
    }

    private static String describe(HttpResponse<?> refusal) {
        // The service has no other conflict for a socket that is being opened.
        String cause = refusal.statusCode() == 409 ? ": world_in_use: another service has this world open" : "";
        return "refused with HTTP status " + refusal.statusCode() + cause;
    }
}
