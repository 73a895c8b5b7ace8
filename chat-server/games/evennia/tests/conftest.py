import re
import signal

import pytest
from harness import Game, Player, Service, documented, free_ports

# The tests talk far faster than a player would.
HURRIED = {"tick_ms": 100, "beat_ms": 100, "typed_per_beat": 40}
HURRIED |= {"bot_lines_per_minute": 1000, "area_lines_per_minute": 1000}


def pytest_configure():
    # Evennia's processes are daemons, so a terminated run must still reach the fixtures that stop them.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--botchat", required=True, help="the botchat binary")


@pytest.fixture(scope="session")
def ports():
    return dict(zip(["service", "telnet", "amp"], free_ports(3), strict=True))


@pytest.fixture(scope="session")
def service(request, tmp_path_factory, ports):
    service = Service(request.config.getoption("--botchat"), tmp_path_factory.mktemp("service"), ports["service"])
    request.addfinalizer(service.stop)
    service.start()
    return service


@pytest.fixture(scope="session")
def game(request, tmp_path_factory, ports):
    """A running game that does not have the drop-in yet."""
    game = Game(tmp_path_factory.mktemp("evennia"), ports["telnet"], ports["amp"])
    game.run("migrate")
    request.addfinalizer(lambda: game.run("stop"))
    game.start()
    return game


@pytest.fixture(scope="session")
def owner(game, service):
    """The game's owner, who has installed the drop-in, and made Ivy and a garden north of Limbo."""
    owner = Player(game, "Owner", is_new=False)
    owner.do("dig |gThe Garden|n = north, south", "Created room")
    game.append("typeclasses/characters.py", documented("def botchat_fields"))
    game.append(
        "server/conf/settings.py",
        documented("AT_SERVER_STARTSTOP_MODULE"),
        f"BOTCHAT_ADDRESS = {service.address!r}",
        f"BOTCHAT_SETTINGS = {HURRIED}",
    )
    game.run("reload")
    create, make_bot = documented("create/drop").splitlines()
    owner.do(create, "You create")
    owner.do(make_bot, "Ivy is now a bot")
    owner.await_status("Connected")
    return owner


@pytest.fixture(scope="session")
def _wren(game, owner):
    return Player(game, "Wren")


@pytest.fixture
def wren(game, owner, _wren):
    """A player in Limbo, with Ivy and the owner."""
    for name in ("Wren", "Ivy"):
        owner.do(f"teleport/quiet {name} = #2", "Teleported|already at")
    owner.catch_up()
    _wren.catch_up()
    earlier_log = game.log()
    yield _wren
    assert not re.search("Traceback|botchat refused", game.log().removeprefix(earlier_log))
