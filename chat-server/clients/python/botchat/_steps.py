"""The steps of a `moves` event. A step is a list of an actor's id, x, y and an optional plane."""

from typing import Any

Step = list[Any]

# These are the service's limits. It refuses a whole `moves` event if one step breaks them.
MAX_COORDINATE = 10_000_000
MAX_PLANE = 2**31 - 1


def steps_in(event: dict[str, Any]) -> list[Step]:
    """Returns the steps of a `moves` event that the service will accept, and no steps for any other event."""
    if event["type"] != "moves" or event.keys() != {"type", "steps"}:
        return []
    steps = event["steps"]
    return steps if isinstance(steps, list) and all(map(_is_valid, steps)) else []


def as_step(update: dict[str, Any]) -> Step | None:
    """Returns a `bot` or `player` event as a step, or None unless a valid tile is all that it changes."""
    tile = update.get("tile")
    if update.keys() != {"type", "id", "tile"} or not isinstance(tile, dict) or tile.keys() - {"x", "y", "plane"}:
        return None
    step = [update["id"], tile.get("x"), tile.get("y")]
    if "plane" in tile:
        step.append(tile["plane"])
    return step if _is_valid(step) else None


def tile_of(step: Step) -> dict[str, Any]:
    return dict(zip(("x", "y", "plane"), step[1:], strict=False))


def _is_valid(step: object) -> bool:
    if not isinstance(step, list) or len(step) not in (3, 4):
        return False
    actor_id, x, y = step[:3]
    plane = step[3] if len(step) == 4 else 0
    is_on_map = _is_within(x, MAX_COORDINATE) and _is_within(y, MAX_COORDINATE)
    return isinstance(actor_id, str) and is_on_map and _is_within(plane, MAX_PLANE) and plane % 1 == 0


def _is_within(value: Any, limit: int) -> bool:
    # `isinstance` would take True for a number.
    return type(value) in (int, float) and abs(value) <= limit
