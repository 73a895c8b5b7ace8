"""Asks a bot one question over HTTP. Usage: example.py [ADDRESS]"""

import json
import os
import sys
import time
import urllib.request
from typing import Any

Message = dict[str, Any]

ROSTER: list[Message] = [
    {"type": "reset"},
    {"type": "host", "acks": True},
    {"type": "bot", "id": "b1", "name": "Iron Ivy", "levels": {"mining": 45}},
    {"type": "player", "id": "p1", "name": "Wren"},
]


def send(address: str, events: list[Message]) -> list[Message]:
    """Returns a batch's outputs. It waits, so a real game calls it off its tick."""
    headers = {"Content-Type": "application/json"}
    if token := os.environ.get("BOTCHAT_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    url = f"{address}/v1/worlds/python-example/events"
    request = urllib.request.Request(url, json.dumps(events).encode(), headers)
    with urllib.request.urlopen(request, timeout=5) as response:
        outputs: list[Message] = json.load(response)
    return outputs


def main() -> None:
    address = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:7878"
    events = [*ROSTER, {"type": "chat", "from": "p1", "text": "ivy whats ur mining lvl"}]
    for _ in range(10):
        outputs = send(address, [*events, {"type": "tick"}])
        events = []
        for output in outputs:
            if output["type"] == "say":
                print(f"{output['from']} says: {output['text']}")
            elif key := output.get("key"):  # A trade or reward. A real game first saves it, with its key.
                print(f"{output['to']} is paid: {output['args']}")
                events.append({"type": "ack", "keys": [key]})
            elif output["type"] == "error":
                print(output["message"], file=sys.stderr)
                if output["code"] in ("unknown_actor", "needs_acks"):  # The service has restarted.
                    events = [*ROSTER]
        time.sleep(0.6)


if __name__ == "__main__":
    main()
