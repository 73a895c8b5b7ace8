import time

PATIENCE_SECONDS = 30


def wait_until(condition, describe):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"timed out waiting for {describe()}"
        time.sleep(0.02)
