"""The real service, as a child process on loopback."""

import http.client
import json
import os
import signal
import subprocess
from pathlib import Path

TOKEN = "a-token-only-for-tests"
HERE = Path(__file__).parent


class Service:
    def __init__(self, binary, store):
        self.binary = binary
        self.store = store
        self.port = 0
        self.process = None

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        """Starts it if it is down: on a free port at first, and on the same one after that."""
        if self.process:
            return
        command = [self.binary, "serve", "--listen", f"127.0.0.1:{self.port}", "--store", self.store]
        command += ["--pack", HERE / "pack", "--config", HERE / "service.toml"]
        environment = os.environ | {"BOTCHAT_TOKEN": TOKEN, "RUST_LOG": "warn"}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True)
        ready = self.process.stdout.readline()
        assert ready, "the service did not start"
        self.port = int(ready.rsplit(":", 1)[1])

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)
        # On a busy machine, a thread may answer one more batch before the signal stops it.
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WNOWAIT)

    def resume(self):
        if self.process:
            self.process.send_signal(signal.SIGCONT)

    def request(self, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request(
            method, path, None if body is None else json.dumps(body), {"Authorization": f"Bearer {TOKEN}"}
        )
        response = connection.getresponse()
        answer = response.read()
        connection.close()
        assert response.status < 300, answer
