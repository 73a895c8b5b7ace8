package botchat;

import static botchat.Game.one;
import static botchat.Game.only;
import static botchat.Tests.equal;
import static botchat.Tests.test;

import java.util.List;
import java.util.Map;

/** The outputs and fields, and the events that cause them. */
final class MessageTests {
    private final Service service;

    MessageTests(Service service) {
        this.service = service;
    }

    void run() {
        test("an NPC's line has its parts, and a choice makes progress", this::menu);
        test("channels carry lines and events, and a whisper is private", this::channels);
        test("the game answers an unanswered line, and speaks to nobody", this::ownLines);
        test("an offer has typed terms, at the host's price", this::offer);
    }

    private void offer() throws Exception {
        Event host = Event.host().actions("offer", "follow").price("moonstone", 4000);
        try (Game game = new Game(service.options("offer"), host)) {
            game.play(Event.bot("b").item("moonstone", 9));
            List<BotOutput> outputs = game.play(Event.chat("p", "wtb 2 moonstones 4400 ea").to("b"));
            equal(new Offer(Offer.Side.SELL, "moonstone", 2, 8800), one(ActionOutput.class, outputs).offer());
            equal(null, one(ActionOutput.class, game.play(Event.chat("p", "follow me").to("b"))).offer());
        }
    }

    private void menu() throws Exception {
        try (Game game = new Game(service.options("menu"))) {
            NpcLine line = one(SayOutput.class, talkToJenkins(game)).npc();
            equal(true, line.speech().contains("Yes?") && !line.speech().contains("pie"));
            equal(true, line.ssml().startsWith("<speak>"));
            NpcLine.Option option = line.options().get(0);
            equal(List.of("ask about the pie", false), List.of(option.text(), option.asked()));
            List<BotOutput> outputs = game.play(Event.interact("p", "jenkins", "choose").value(option.key()));
            ProgressOutput clue = only(ProgressOutput.class, outputs).get(0);
            equal(List.of("p", "clue", "crumbs"), List.of(clue.player(), clue.kind(), clue.name()));
        }
    }

    private void channels() throws Exception {
        try (Game game = new Game(service.options("channels"))) {
            game.send(Event.bot("b").room("far away").channels("guild"), Event.player("p").channels("guild"));
            Event news = Event.gameEvent("level_up", "p").arg("skill", "mining").channel("guild").trace();
            equal("b", one(TraceOutput.class, game.play(news)).bot());
            SayOutput say = one(SayOutput.class, game.play(Event.chat("p", "ivy mining level?").channel("guild")));
            equal(List.of("guild", false), List.of(say.channel(), say.isPrivate()));
            equal(null, say.npc());
            equal(true, one(SayOutput.class, game.play(Event.chat("p", "hello").to("b"))).isPrivate());
        }
    }

    private void ownLines() throws Exception {
        try (Game game = new Game(service.options("own"), Event.host().setting("report_unanswered", true))) {
            game.play(Event.chat("p", "hello").to("b"));
            game.send(Event.chat("p", "who painted the mona lisa").to("b"), Event.tick());
            UnansweredOutput line = one(UnansweredOutput.class, game.settle());
            equal("who painted the mona lisa", line.text());
            equal(List.of("greet"), line.earlierIntents());
            equal(Map.of(), line.topics());
            SayOutput say = one(SayOutput.class, game.play(Event.speak(line, "da vinci")));
            equal(List.of("b", "p", "da vinci", true), List.of(say.from(), say.to(), say.text(), say.isPrivate()));
            equal("", one(SayOutput.class, game.play(Event.speak("b", "nice day"))).to());
            game.send(Event.chat("p", "my cactus has grown a little yellow hat").to("b"), Event.tick());
            line = one(UnansweredOutput.class, game.settle());
            equal(true, line.brief().contains("cactus"));
            equal("speak", one(SayOutput.class, game.play(Event.answer(line, "Good to hear."))).intent());
        }
    }

    private static List<BotOutput> talkToJenkins(Game game) throws InterruptedException {
        // This clears away the notice that Jenkins is here.
        game.play();
        return game.play(Event.interact("p", "jenkins", "talk"));
    }
}
