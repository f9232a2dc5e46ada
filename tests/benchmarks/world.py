"""N ships move and rotate on a square of side 120 * sqrt(N); each tick finds every touching pair of zones.

    python -m tests.benchmarks.world [N ...]

Prints the tables of docs/runtime-speed.md. Contestants take turns on the same poses, timed by CPU time.
"""

import gc
import sys
import time
import tracemalloc
from statistics import median

import numpy as np

from hitbox_editor.runtime import load
from tests.inputs import REFERENCE_SHIP, SAMPLES

from . import world_peers as peers

SHIP = REFERENCE_SHIP if REFERENCE_SHIP.exists() else SAMPLES / "ship.hitbox.json"
ROUNDS = 5
PEERS_UP_TO = 10_000

# A row with several entries shows the fastest of them.
ROWS = {
    "**compiled**": [peers.ours("numba")],
    "compiled, every hit read": [peers.ours("numba", read=True)],
    "**plain Python**": [peers.ours("python")],
    "plain Python, quadtree": [peers.ours("python", "quadtree")],
    "shapely, STRtree of zones": [peers.shapely_tree],
    "shapely, culled first in numpy": [peers.shapely_culled],
    "pymunk, callbacks": [peers.pymunk_space(True, hashed) for hashed in (False, True)],
    "pymunk, C core alone": [peers.pymunk_space(False, hashed) for hashed in (False, True)],
    "pygame-ce masks (no zones)": [peers.pygame_masks],
}
RATIOS = [
    ("**plain Python**", "shapely, STRtree of zones"),
    ("**plain Python**", "shapely, culled first in numpy"),
    ("**plain Python**", "pymunk, callbacks"),
    ("**plain Python**", "pygame-ce masks (no zones)"),
    ("**compiled**", "pymunk, C core alone"),
    ("compiled, every hit read", "pygame-ce masks (no zones)"),
]


def flight(count, ticks, seed=0):
    """Poses for each tick: up to 3 px along each axis and 3 degrees a tick, bouncing off the edges."""
    rng = np.random.default_rng(seed)
    side = 120 * count**0.5
    start, speed = rng.random((count, 3)) * (side, side, 360), rng.uniform(-3, 3, (count, 3))
    for tick in range(ticks):
        poses = start + speed * tick
        poses[:, :2] = side - abs(poses[:, :2] % (2 * side) - side)
        yield poses


def race(contestants, ticks):
    """Milliseconds a tick for each contestant: the median of the rounds. Their counts must agree."""
    per_round = (len(ticks) - 2) // ROUNDS
    times = {name: [] for name in contestants}
    for tick in contestants.values():
        tick(ticks[0]), tick(ticks[1])
    gc.collect()
    gc.freeze()  # so that nobody pays for collecting the others' objects
    for first in range(2, 2 + ROUNDS * per_round, per_round):
        counts = {}
        for name, tick in contestants.items():
            start = time.process_time()
            counts[name] = tuple([tick(poses) for poses in ticks[first : first + per_round]])
            times[name].append((time.process_time() - start) * 1000 / per_round)
        if len({each for each in counts.values() if each[0] is not None}) > 1:
            raise SystemExit(f"the contestants disagree: {counts}")
    gc.unfreeze()
    return {name: median(each) for name, each in times.items()}


def measure(ship, count):
    contestants = {
        (name, variant): make(ship, count)
        for name, makers in ROWS.items()
        for variant, make in enumerate(makers)
        if count <= PEERS_UP_TO or "compiled" in name
    }
    times = race(contestants, list(flight(count, 2 + ROUNDS * max(2, min(200, 20_000 // count)))))
    return {name: min(ms for (row, _), ms in times.items() if row == name) for name, _ in times}


def bytes_per_body(ship, backend, count):
    poses = next(flight(count, 1))
    tracemalloc.start()
    peers.ours(backend)(ship, count)(poses)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / count


def figure(value):
    return f"{float(f'{value:.3g}'):,g}"


def table(title, columns, rows):
    print(f"\n| {title} | " + " | ".join(columns) + " |\n|---|" + "--:|" * len(columns))
    for name, cells in rows:
        print(f"| {name} | " + " | ".join(cells) + " |")


def main():
    counts = [int(argument) for argument in sys.argv[1:]] or [10, 100, 1_000, 10_000, 100_000]
    ship = load(SHIP)
    results = {count: measure(ship, count) for count in counts}
    columns = [f"{count:,}" for count in counts]

    def row(name, cell):
        return [figure(cell(count, times)) if name in times else "" for count, times in results.items()]

    table("ms a tick, by ships", columns, [(name, row(name, lambda _, t, k=name: t[k])) for name in ROWS])
    ratios = [(f"{a.strip('*')} against {b}", row(b, lambda _, t, a=a, b=b: t[b] / t[a])) for a, b in RATIOS]
    table("times as fast", columns, ratios)
    costs = []
    for name, backend in (("**compiled**", "numba"), ("**plain Python**", "python")):
        costs.append((f"{name.strip('*')}, µs", row(name, lambda n, t, k=name: t[k] * 1000 / n)))
        costs.append(
            (f"{name.strip('*')}, peak bytes", row(name, lambda n, _, b=backend: bytes_per_body(ship, b, n)))
        )
    table("per body", columns, costs)


if __name__ == "__main__":
    main()
