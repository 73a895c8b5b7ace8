"""What is particular to Python. check.sh starts the service; what all clients share is in cases.yaml."""

import json
import os
import time

import pytest

from botchat import Client
from botchat._folder import Folder
from botchat._pending import Kind, Pending

ADDRESS = os.environ["BOTCHAT_ADDRESS"]


@pytest.fixture
def client(request):
    with Client(ADDRESS, request.function.__name__[:64], os.environ["BOTCHAT_TOKEN"], max_age=60) as client:
        client.send({"type": "bot", "id": "b"})
        yield client


def play_until(client, output_count):
    outputs = []
    deadline = time.monotonic() + 30
    while len(outputs) < output_count:
        assert time.monotonic() < deadline, outputs
        client.send({"type": "tick"})
        time.sleep(0.02)
        outputs += client.poll()
    return outputs


def test_an_event_is_copied_when_it_is_sent(client):
    event = {"type": "speak", "from": "b", "text": "first"}
    client.send(event)
    event["text"] = "second"
    assert [output["text"] for output in play_until(client, 1)] == ["first"]


def test_an_event_that_the_service_could_not_read_costs_only_itself(client):
    client.send({"type": "bot", "id": "huge", "name": "x" * 300_000})
    client.send({"type": "bot", "id": "nan", "combat_level": float("nan")})
    client.send({"type": "bot", "id": "deep", "name": json.loads("[" * 200 + "]" * 200)})
    client.send({"type": "speak", "from": "b", "text": "hello"})
    outputs = play_until(client, 4)
    assert {output.get("text") or output["event"]["id"] for output in outputs} == {"deep", "huge", "nan", "hello"}
    assert client.status().last_failure is None


def test_each_run_of_steps_becomes_one_moves_event_in_its_place():
    folder = Folder()
    folder.confirm([Pending({"type": role, "id": role[0]}, Kind.CHANGE) for role in ("bot", "player")], outputs=[])
    newcomer = {"type": "bot", "id": "new", "tile": {"x": 7, "y": 8}}
    events = [
        {"type": "bot", "id": "b", "tile": {"x": 1, "y": 2}},
        {"type": "player", "id": "p", "tile": {"x": 3, "y": 4, "plane": 1}},
        {"type": "tick"},
        {"type": "bot", "id": "b", "tile": {"x": 5, "y": 6}},
        newcomer,
    ]
    sent = folder.fold([Pending(event, Kind.CHANGE) for event in events])
    assert [pending.event for pending in sent] == [
        {"type": "moves", "steps": [["b", 1, 2], ["p", 3, 4, 1]]},
        {"type": "tick"},
        {"type": "moves", "steps": [["b", 5, 6]]},
        newcomer,
    ]


@pytest.mark.parametrize("event", ["tick", {}, {"type": 1}, {"type": "bot", "id": "b", "ignores": {"a set"}}])
def test_what_is_no_event_is_a_type_error(client, event):
    with pytest.raises(TypeError):
        client.send(event)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"address": "127.0.0.1:7878"}, "address"),
        ({"world": "a/b"}, "world"),
        ({"token": "line\n"}, "token"),
        ({"max_age": 0}, "max_age"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Client(**{"address": ADDRESS} | arguments)
