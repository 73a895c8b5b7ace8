"""One language's driver, as a child process.

A request is a line of JSON, `[name, argument]`, and its answer is a line of JSON too. The names are `open` (options),
`send` (a list of events), `ack` (a key), `poll`, `status`, `unconfirmed` and `close`.
"""

import json
import select
import subprocess

from waiting import PATIENCE_SECONDS


class Driver:
    def __init__(self, command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def call(self, name, argument=None):
        print(json.dumps([name, argument]), file=self.process.stdin, flush=True)
        assert select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0], f"`{name}` blocked"
        answer = self.process.stdout.readline()
        assert answer, f"the driver died in `{name}`"
        return json.loads(answer)

    def stop(self):
        self.process.kill()
        self.process.wait()
