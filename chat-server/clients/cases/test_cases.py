"""Runs cases.yaml against one client. check.sh sets BINARY to the service, and DRIVER to the driver's command."""

import os
import shlex
import uuid
from pathlib import Path

import pytest
import yaml
from driver_process import Driver
from service_process import Service
from steps import Steps

CASES = yaml.safe_load(Path(__file__).with_name("cases.yaml").read_text(encoding="utf-8"))["cases"]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    service = Service(os.environ["BINARY"], tmp_path_factory.mktemp("store") / "memory.sqlite")
    yield service
    service.kill()


@pytest.fixture(scope="module")
def driver():
    driver = Driver(shlex.split(os.environ["DRIVER"]))
    yield driver
    driver.stop()


@pytest.fixture
def steps(driver, service):
    service.start()
    steps = Steps(driver, service, world=uuid.uuid4().hex)
    yield steps
    steps.lock(False)
    steps.rival(False)
    service.resume()
    driver.call("close")


@pytest.mark.parametrize("name", CASES)
def test_case(name, steps):
    for number, step in enumerate(CASES[name], start=1):
        [(action, argument)] = step.items()
        print(f"step {number}: {action}")
        getattr(steps, action)(argument)
