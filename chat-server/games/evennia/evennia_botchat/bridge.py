"""Joins the game to botchat. Only the client's own thread touches the network, so the reactor never waits for it."""

from datetime import datetime
from threading import Thread

from botchat import Client
from evennia.utils import logger
from twisted.internet import task
from twisted.internet.defer import Deferred

from .acting import ACTIONS, Acting
from .config import Config
from .following import Following
from .hearing import Hearing
from .roster import Roster

SWEEP_SECONDS = 3


class Bridge:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._client = Client(config.address, world=config.world, token=config.token)
        self._roster = Roster(self._client)
        self._hearing = Hearing(self._client, self._roster, config.world_settings["max_chat_length"])
        self._acting = Acting(self._roster, Following(self._client, self._roster))
        self._ticks = task.LoopingCall(self._tick)
        self._sweeps = task.LoopingCall(self._sweep)
        self._logged_status = ""

    def start(self) -> None:
        self._client.send({"type": "host", "actions": ACTIONS, "settings": self._config.world_settings})
        self._sweeps.start(SWEEP_SECONDS)
        self._ticks.start(self._config.world_settings["tick_ms"] / 1000, now=False)

    def stop(self) -> None:
        for loop in (self._ticks, self._sweeps):
            if loop.running:
                loop.stop()
        # Closing waits for the last events to be sent.
        Thread(target=self._client.close).start()

    def status(self) -> str:
        status = self._client.status()
        if status.connected:
            return f"Connected to botchat at {self._config.address}."
        return f"Not connected to botchat at {self._config.address}: {status.last_failure or 'no answer yet'}"

    def _tick(self) -> None:
        for output in self._client.poll():
            # An exception from one of the game's hooks would otherwise end the loop, and silence every bot.
            try:
                self._acting.carry_out(output)
            except Exception:
                logger.log_trace(f"botchat: could not carry out a `{output['type']}`")
        self._client.send({"type": "tick", "now": datetime.now().astimezone().isoformat(timespec="seconds")})
        if (status := self.status()) != self._logged_status:
            logger.log_info(status)
            self._logged_status = status

    def _sweep(self) -> Deferred[object]:
        sweep: Deferred[object] = task.coiterate(self._roster.sweep()).addErrback(
            lambda failure: logger.log_err(f"botchat: {failure.getTraceback()}")
        )
        return sweep
