"""Sends numbered batches to one world, over HTTP."""

import http.client
import json
import random
import re
from http import HTTPStatus
from urllib.parse import urlsplit

from ._pending import Json


class Refusal(Exception):
    """The service has refused a request whole."""

    def __init__(self, status: int, body: bytes) -> None:
        try:
            error = json.loads(body)
            self.code, self.message = str(error["code"]), str(error["message"])
        except (ValueError, KeyError, TypeError):
            self.code, self.message = "unavailable", "the answer is not the service's"
        self.is_for_content = status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        super().__init__(f"refused with HTTP status {status}: {self.code}: {self.message}")


class Link:
    def __init__(self, address: str, world: str, token: str | None, timeout: float) -> None:
        url = urlsplit(address)
        if url.scheme not in ("http", "https") or not url.hostname or url.query or url.fragment:
            raise ValueError("the address must be like http://127.0.0.1:7878")
        if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", world):
            raise ValueError("a world's name has 1 to 64 letters, digits, _, - or .")
        if token and not re.fullmatch("[ -~]*", token):
            raise ValueError("a token is printable ASCII")
        connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        self._connection = connect(url.hostname, url.port or connect.default_port, timeout=timeout)
        self._path = f"{url.path.rstrip('/')}/v1/worlds/{world}/events"
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"
        self.is_closed = False
        self._opening: str | None = None
        # Batch numbers start at random, or the service could take our first batch for a repeat of an earlier one.
        self._sequence = random.SystemRandom().randrange(1 << 52)

    def is_remembered(self) -> bool:
        """Whether the service still has the world that we sent our batches to.

        This posts an empty batch with the number 0. A world that has seen a higher number refuses it.
        """
        try:
            self._opening = self._post(0, b"[]")["opening"]
        except Refusal as refusal:
            if refusal.code == "stale_sequence":
                return True
            raise
        return False

    def exchange(self, events: bytes) -> Json:
        """Sends a JSON array of events, and returns the answer."""
        self._sequence += 1
        answer = self._post(self._sequence, events)
        earlier, self._opening = self._opening, answer["opening"]
        if earlier not in (None, self._opening):
            raise ConnectionError("the service has lost the world")
        return answer

    def disconnect(self) -> None:
        self._connection.close()

    def _post(self, sequence: int, events: bytes) -> Json:
        if self.is_closed:
            raise ConnectionError("the client is closed")
        self._connection.request("POST", self._path, b'{"seq":%d,"events":%b}' % (sequence, events), self._headers)
        response = self._connection.getresponse()
        body = response.read()
        if response.status != HTTPStatus.OK:
            raise Refusal(response.status, body)
        answer: Json = json.loads(body)
        return answer
