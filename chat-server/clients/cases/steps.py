"""The steps that a case in cases.yaml can take. Each public method of `Steps` is one."""

import json
import sqlite3
import time

from service_process import TOKEN, Service
from waiting import wait_until

# Nothing goes stale or times out on a slow machine, unless a case asks for that.
OPTIONS = {
    "token": TOKEN,
    "max_events": 50_000,
    "max_outputs": 10_000,
    "max_age_ms": 60_000,
    "timeout_ms": 15_000,
    "max_backoff_ms": 200,
}
# The service refuses it, which shows that everything before it has been answered.
MARKER = {"type": "marker"}
# It is long enough for any reply to fall due, and for a payment to be repeated.
LONG_TICK = {"type": "tick", "count": 12}


class Steps:
    def __init__(self, driver, service, world):
        self._driver = driver
        self._service = service
        self._rival = Service(service.binary, service.store)
        self._world = world
        self._lock = None
        # The key of the last trade or reward that was polled.
        self._key = "a-key"

    def open(self, options):
        """Makes a client, with these options."""
        self._driver.call("open", OPTIONS | {"address": self._service.address, "world": self._world} | options)

    def join(self, events):
        """Sends events, and waits for a connection."""
        self.send(events)
        self.status({"connected": True})

    def send(self, events):
        """Sends events, which the client must take."""
        assert all(self._driver.call("send", expand(events)))

    def together(self, events):
        """Sends events while the client waits for a paused service, so that it batches them together."""
        self._service.pause()
        self.send([{"type": "host"}])
        time.sleep(0.3)
        self.send(events)
        self._service.resume()

    def flood(self, events):
        """Sends events, of which the client must drop the last."""
        assert not self._driver.call("send", expand(events))[-1]

    def send_large(self, size):
        """Sends one event of about this many bytes."""
        self.send([{"type": "grant", "player": "p", "flags": ["x" * size]}])

    def ack(self, _):
        """Acknowledges the last trade or reward that was polled."""
        self._driver.call("ack", self._key)

    def close(self, _):
        self._driver.call("close")

    def expect(self, patterns):
        """Plays on until outputs like these have come, in this order. No others may come. It acks each payment."""
        outputs = []

        def play():
            for output in self._tick_and_poll():
                outputs.append(output)
                if "key" in output:
                    self._driver.call("ack", output["key"])
            return len(outputs) >= len(patterns)

        wait_until(play, lambda: f"{patterns}, having got {outputs}")
        # The service may have been loading or writing a record.
        time.sleep(0.1)
        play()
        assert matches(outputs, patterns), outputs

    def poll(self, patterns):
        """Polls once, for outputs like these."""
        outputs = self._poll()
        assert matches(outputs, patterns), outputs

    def skip(self, _):
        """Throws away the outputs so far."""
        self._poll()

    def tick(self, count):
        """Lets several seconds of the game pass this many times, without a poll."""
        for _ in range(count):
            time.sleep(0.1)
            self.send([LONG_TICK, {"type": "forget", "id": "nobody"}])
            self.unconfirmed([])

    def status(self, pattern):
        """Waits for a status like this."""
        self._wait_for("status", pattern)

    def unconfirmed(self, patterns):
        """Waits until the unconfirmed events are like these."""
        self._wait_for("unconfirmed", patterns)

    def sleep(self, seconds):
        time.sleep(seconds)

    def service(self, action):
        """Does `kill`, `start`, `pause` or `resume` to the service."""
        getattr(self._service, action)()

    def lock(self, is_locked):
        """Keeps the service from writing to its store, or lets it again."""
        if self._lock:
            self._lock.close()
            self._lock = None
        if is_locked:
            self._lock = sqlite3.connect(self._service.store)
            self._lock.execute("BEGIN IMMEDIATE")

    def outage(self, events):
        """Kills the service, sends events while it is down, and starts it again."""
        self._service.kill()
        # An idle client is slower to notice.
        self._driver.call("send", [{"type": "tick"}])
        self.status({"connected": False})
        self.send(events)
        self._service.start()
        self.status({"connected": True})

    def post(self, events):
        """Sends events behind the client's back."""
        self._service.request("POST", f"/v1/worlds/{self._world}/events", expand(events))

    def delete_world(self, _):
        self._service.request("DELETE", f"/v1/worlds/{self._world}")

    def rival(self, is_running):
        """Starts or kills a second service on the same store, which has the world open."""
        if is_running:
            self._rival.start()
            self._rival.request("POST", f"/v1/worlds/{self._world}/events", [])
        else:
            self._rival.kill()

    def _wait_for(self, call, pattern):
        wait_until(lambda: matches(self._driver.call(call), pattern), lambda: f"{pattern}: {self._driver.call(call)}")

    def _poll(self):
        # An NPC announces itself whenever a player arrives, which is after each restore too.
        outputs = [output for output in self._driver.call("poll") if output.get("intent") != "presence"]
        for output in outputs:
            self._key = output.get("key", self._key)
        return outputs

    def _tick_and_poll(self):
        for event in (LONG_TICK, MARKER):
            wait_until(lambda event=event: self._driver.call("send", [event])[0], lambda: "room in the queue")
        outputs = []

        def has_marker():
            outputs.extend(self._poll())
            return any(output.get("event") == MARKER for output in outputs)

        wait_until(has_marker, lambda: f"an answer, having got {outputs}")
        return [output for output in outputs if output.get("event") != MARKER]


def expand(events):
    """Turns each `{repeat: N, event: E}` into N events, in which `#` counts from 0."""
    expanded = []
    for event in events:
        if "repeat" in event:
            text = json.dumps(event["event"])
            expanded += [json.loads(text.replace("#", str(number))) for number in range(event["repeat"])]
        else:
            expanded.append(event)
    return expanded


def matches(value, pattern):
    """A mapping needs only the fields that it names, and `{has: T}` is any text with T in it."""
    if isinstance(pattern, dict) and "has" in pattern:
        return isinstance(value, str) and pattern["has"] in value
    if isinstance(pattern, dict):
        return isinstance(value, dict) and all(matches(value.get(name), each) for name, each in pattern.items())
    if isinstance(pattern, list):
        return isinstance(value, list) and len(value) == len(pattern) and all(map(matches, value, pattern))
    return value == pattern
