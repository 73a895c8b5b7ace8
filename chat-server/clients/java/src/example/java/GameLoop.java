import botchat.ActionOutput;
import botchat.BotChat;
import botchat.BotOutput;
import botchat.ErrorOutput;
import botchat.Event;
import botchat.Options;
import botchat.SayOutput;
import java.time.Duration;
import java.time.OffsetDateTime;

/** A tiny game with one bot and one player. Its argument is the service's address. */
public final class GameLoop {
    private GameLoop() {}

    public static void main(String[] args) throws InterruptedException {
        String address = args.length > 0 ? args[0] : "http://127.0.0.1:7878";
        Options options = new Options(address, "java-example").token(System.getenv("BOTCHAT_TOKEN"));
        try (BotChat chat = BotChat.connect(options)) {
            start(chat);
            if (!chat.awaitConnected(Duration.ofSeconds(10))) {
                throw new IllegalStateException("no service: " + chat.status().lastFailure());
            }
            onChat(chat, "p1", "ivy whats ur mining lvl");
            for (int tick = 0; tick < 10; tick++) {
                onTick(chat);
                Thread.sleep(600);
            }
        }
    }

    static void start(BotChat chat) {
        chat.send(Event.host().actions("follow", "stop"));
        chat.send(Event.bot("b1").name("Iron Ivy").tile(3200, 3200).level("mining", 45));
        chat.send(Event.player("p1").name("Wren").tile(3201, 3200));
    }

    static void onChat(BotChat chat, String player, String text) {
        chat.send(Event.chat(player, text));
    }

    static void onTick(BotChat chat) {
        for (BotOutput output : chat.pollAll()) {
            if (output instanceof SayOutput say) {
                System.out.println(say.from() + " says: " + say.text());
            } else if (output instanceof ActionOutput action) {
                System.out.println(action.from() + " does: " + action.action());
                if (action.key() != null) {
                    chat.ack(action.key()); // Once the trade or reward is saved, with its key.
                }
            } else if (output instanceof ErrorOutput error) {
                System.err.println(error.message() + " in " + error.event());
            }
        }
        chat.send(Event.tick().now(OffsetDateTime.now()));
    }
}
