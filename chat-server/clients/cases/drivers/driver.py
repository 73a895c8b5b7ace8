"""Calls the Python client for the runner. See driver_process.py for the requests."""

import dataclasses
import json
import sys

from botchat import Client


def open_client(address, world, token, max_events, max_outputs, max_age_ms, timeout_ms, max_backoff_ms):
    global client
    client = Client(
        address,
        world,
        token,
        max_events=max_events,
        max_outputs=max_outputs,
        max_age=max_age_ms / 1000,
        timeout=timeout_ms / 1000,
        max_backoff=max_backoff_ms / 1000,
    )


CALLS = {
    "open": lambda options: open_client(**options),
    "send": lambda events: [client.send(event) for event in events],
    "ack": lambda key: client.ack(key),
    "poll": lambda _: client.poll(),
    "status": lambda _: dataclasses.asdict(client.status()),
    "unconfirmed": lambda _: client.unconfirmed_events(),
    "close": lambda _: client.close(),
}

for line in sys.stdin:
    name, argument = json.loads(line)
    print(json.dumps(CALLS[name](argument)), flush=True)
