"""The real service, the real game and a telnet client, set up from the blocks of docs/evennia.md."""

import os
import re
import shlex
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from telnetlib3.telnetlib import Telnet

ROOT = Path(__file__).resolve().parents[4]
TIMEOUT_SECONDS = 60
PASSWORD = "only-for-these-tests-7"
# The test pack's answer to "what is the magic spell". Evennia or its rpsystem contrib could act on each part.
SPELL = re.escape(r'Chant a\b \\c \$pad(x,9) $$5 /me and/or @ "d" {#1} ' + "\\")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def documented(start):
    """The fenced block of the guide that starts with this text."""
    blocks = re.findall(r"^```\w+\n(.*?)^```", (ROOT / "docs/evennia.md").read_text(), re.DOTALL | re.MULTILINE)
    return next(block for block in blocks if block.lstrip().startswith(start))


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


def wait_until(condition, complaint):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, complaint
        time.sleep(0.5)


class Service:
    def __init__(self, binary, folder, port):
        self.address = f"http://127.0.0.1:{port}"
        self.command = [binary, *shlex.split(documented("botchat serve"))[1:]]
        self.command += ["--listen", f"127.0.0.1:{port}", "--store", folder / "memory.sqlite"]
        self.command += ["--pack", Path(__file__).parent / "pack"]
        self.process = None

    def start(self, **variables):
        environment = os.environ | {"RUST_LOG": "warn"} | variables
        self.process = subprocess.Popen(self.command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout.readline().startswith("Listening on")

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.communicate(timeout=TIMEOUT_SECONDS)
            self.process = None


class Game:
    def __init__(self, parent, telnet_port, amp_port):
        self.folder = parent / "game"
        self.port = telnet_port
        subprocess.run(["evennia", "--init", "game"], cwd=parent, check=True, stdout=subprocess.DEVNULL)
        self.append(
            "server/conf/settings.py",
            f"TELNET_PORTS = [{telnet_port}]",
            "TELNET_INTERFACES = ['127.0.0.1']",
            f"AMP_PORT = {amp_port}",
            "AMP_HOST = AMP_INTERFACE = '127.0.0.1'",
            "WEBSERVER_ENABLED = WEBCLIENT_ENABLED = GAME_INDEX_ENABLED = False",
            "CREATION_THROTTLE_LIMIT = 10",
            "FUNCPARSER_PARSE_OUTGOING_MESSAGES_ENABLED = True",
        )

    def append(self, path, *lines):
        with (self.folder / path).open("a") as file:
            file.write("\n" + "\n".join(lines) + "\n")

    def replace(self, path, old, new):
        file = self.folder / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    @contextmanager
    def edited(self, additions):
        """Runs the game with these lines added to its files, by path, and then as it was."""
        originals = {path: (self.folder / path).read_text() for path in additions}
        for path, lines in additions.items():
            self.append(path, *lines)
        self.run("reload")
        yield
        for path, text in originals.items():
            (self.folder / path).write_text(text)
        self.run("reload")

    def run(self, command):
        owner = {"USERNAME": "Owner", "PASSWORD": PASSWORD, "EMAIL": "owner@example.com"}
        environment = os.environ | {f"EVENNIA_SUPERUSER_{key}": value for key, value in owner.items()}
        subprocess.run(
            ["evennia", command], cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, check=True, timeout=300
        )

    def start(self):
        self.run("start")
        # On a busy machine the launcher gives up on the portal before it is ready, and asks to be run again.
        if not (self.folder / "server/server.pid").exists():
            wait_until((self.folder / "server/portal.pid").exists, "the portal never started")
            self.run("start")
        # A new game sets itself up and then restarts once, which would lose a login.
        wait_until(lambda: "restarted in 'reset' mode" in self.log(), "the game never restarted")

    def log(self):
        path = self.folder / "server/logs/server.log"
        return path.read_text() if path.exists() else ""


class Player:
    def __init__(self, game, name, is_new=True):
        self.name = name
        self.telnet = Telnet("127.0.0.1", game.port, TIMEOUT_SECONDS)
        self.unread = ""
        self.expect("connect <username>")
        if is_new:
            self.do(f"create {name} {PASSWORD}", r"\[Y\]/N")
            self.do("y", "You can now log")
        self.do(f"connect {name} {PASSWORD}", "You become")

    def do(self, line, pattern):
        self.telnet.write(line.encode() + b"\r\n")
        return self.expect(pattern)

    def expect(self, pattern):
        """Waits for the pattern, in any letter case, and returns all that came up to its end."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (found := re.search(pattern, self.unread, re.IGNORECASE)):
            assert time.monotonic() < deadline, f"{self.name} never saw {pattern!r} in:\n{self.unread}"
            line = self.telnet.read_until(b"\n", timeout=1).decode(errors="replace")
            self.unread += COLOUR.sub("", line).replace("\r", "")
        seen, self.unread = self.unread[: found.end()], self.unread[found.end() :]
        print(f"--- {self.name}\n{seen}")
        return seen

    def catch_up(self):
        """Everything that the player has been sent so far."""
        return self.do("marker", "Command 'marker' is not available")

    def await_status(self, status):
        status_line = r"(connected to botchat|bots are silent).*\n"
        wait_until(lambda: status in self.do("bot", status_line), f"`bot` never said {status!r}")
