package botchat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The real service, as a child process on loopback. */
final class Service implements AutoCloseable {
    static final String TOKEN = "a-token-only-for-tests";
    private static final String NPCS = """
            [host]
            flags = ["bell_rung"]
            items = ["map", "crystal"]

            [room]
            study = {}
            yard = {}

            [npc.wizard]
            name = "Old Wizard"
            room = "study"
            accepts_item = "crystal"
            gives_item = "map"
            dialogue.greeting = [{ when = ["flags.bell_rung"], text = "You rang." }, { text = "Who is it?" }]

            [case.pie]
            clues_needed = 1
            reward = { gold = 100 }
            clues.crumbs = { name = "trail of crumbs", points_at = "jenkins" }
            characters.jenkins = { name = "Jenkins", role = "murderer", npc = "jenkins" }
            characters.wizard = { name = "Old Wizard", role = "quest_giver", npc = "wizard" }

            [npc.jenkins]
            name = "Jenkins"
            room = "study"
            case = "pie"
            nodes.pie = { text = "I never touched it." }

            [npc.jenkins.nodes.start]
            text = "voicetagmatthew Yes? voicetagend"
            options = [{ text = "ask about the pie", next = "pie", reveals = "crumbs" }]
            """;

    private final String binary;
    private final Path folder;
    private volatile Process process;
    private int port;

    Service(String binary, Path folder) throws IOException {
        this.binary = binary;
        this.folder = folder;
        if (Files.notExists(folder.resolve("pack"))) {
            Files.writeString(Files.createDirectory(folder.resolve("pack")).resolve("tests.npcs.toml"), NPCS);
            Files.writeString(folder.resolve("small.toml"), "max_body_bytes = 524288\n");
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        start();
    }

    /** Starts it on a free port at first, and on the same one after that. */
    void start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(binary, "serve", "--listen", "127.0.0.1:" + port,
                "--store", folder.resolve("tests.sqlite").toString(),
                "--pack", folder.resolve("pack").toString(),
                "--config", folder.resolve("small.toml").toString());
        builder.environment().put("BOTCHAT_TOKEN", TOKEN);
        builder.environment().put("RUST_LOG", "warn");
        process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String line = process.inputReader().readLine();
        if (line == null) {
            throw new IOException("the service did not start");
        }
        port = URI.create(line.replace("Listening on ", "")).getPort();
    }

    /** A second service on the same store. */
    Service rival() throws IOException {
        return new Service(binary, folder);
    }

    Options options(String world) {
        return new Options("http://127.0.0.1:" + port, world).token(TOKEN).maxBackoff(Duration.ofMillis(200));
    }

    /** Sends a batch behind the client's back. */
    void post(String world, String batch) throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + port + "/v1/worlds/" + world + "/events");
        HttpRequest request = HttpRequest.newBuilder(uri).header("Authorization", "Bearer " + TOKEN)
                .version(HttpClient.Version.HTTP_1_1).POST(HttpRequest.BodyPublishers.ofString(batch)).build();
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding());
    }

    void signal(String name) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor();
    }

    void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        kill();
    }
}
