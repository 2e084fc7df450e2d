"""The Python rows: the installed wheel on one thread, beside Python's other cellular noises.

Every library allocates its own result, as it does for a user. Peers get their coordinates, and
SciPy its points, for free. Given `rust` or `costs` and the path of `ours`, this compares with
the Rust library instead.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import worley
from peers import PEERS, Grid, lifted_kd_tree

BUDGET_SECONDS = 0.12
GRIDS = {
    "grid2d_16": Grid(2, 1024, 16),
    "grid2d_64": Grid(2, 1024, 64),
    "grid3d_8": Grid(3, 128, 8),
    "grid3d_32": Grid(3, 128, 32),
}


class Timing(NamedTuple):
    ns: float
    name: str


def nanoseconds(run: Callable[[], object], items: int) -> float:
    """The least time for each item, over two runs or more."""
    began, times = time.perf_counter(), list[float]()
    while len(times) < 2 or time.perf_counter() - began < BUDGET_SECONDS:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times) * 1e9 / items


def wanted(workload: str, value: str) -> bool:
    words = os.environ.get("WORLEY_BENCH_ONLY", "").split("|")
    return any(word in f"{workload}/{value}" for word in words)


def print_row(workload: str, value: str, ns: float, peer: Timing | None = None) -> None:
    row = {"interface": "python", "workload": workload, "value": value, "ns": round(ns, 4)}
    beside = {"peer": peer and peer.name, "peer_ns": peer and round(peer.ns, 4)}
    print(json.dumps(row | beside), flush=True)


def noise(grid: Grid, value: str, **options: Any) -> Callable[[], object]:
    return partial(
        worley.noise, grid.shape, cells=grid.cells, value=value, seed=1, threads=1, **options
    )


def peers(grid: Grid, value: str) -> Iterator[Timing]:
    for name, prepare in PEERS.items():
        yield Timing(nanoseconds(prepare(grid, value), grid.samples), name)


def against_peers() -> None:
    for value in ("f1", "f2-f1", "label"):
        for workload, grid in GRIDS.items():
            if wanted(workload, value):
                ns = nanoseconds(noise(grid, value, tile=value == "label"), grid.samples)
                print_row(workload, value, ns, min(peers(grid, value)))


def weighted_labels() -> None:
    """Grains of many sizes in 256³ voxels. SciPy takes so long that it runs once."""
    grid = Grid(3, 256, 16)
    for variety in (0.5, 1.0):
        if wanted("volume256_16", value := f"label_variety{variety:g}"):
            ours = noise(grid, "label", variety=variety)
            theirs = lifted_kd_tree(grid, seed=1, variety=variety)
            start = time.perf_counter()
            labels = theirs()
            peer = Timing((time.perf_counter() - start) * 1e9 / grid.samples, "scipy")
            # They may differ only where rounding picks the side of a border.
            assert np.mean(np.ravel(np.asarray(ours())) != labels) < 1e-4
            print_row("volume256_16", value, nanoseconds(ours, grid.samples), peer)


def rust(program: str, workload: str, suite: str = "rust", value: str = "f1") -> Timing:
    """The same row of a Rust suite, which fills one aligned buffer again and again."""
    environment = {"WORLEY_BENCH_ONLY": f"{workload}/{value}"}
    run = subprocess.run([program, suite], env=environment, check=True, capture_output=True)
    rows = map(json.loads, run.stdout.splitlines())
    same = next(row for row in rows if (row["workload"], row["value"]) == (workload, value))
    return Timing(same["ns"], "worley in Rust")


def against_rust(program: str) -> None:
    for workload, grid in GRIDS.items():
        if wanted(f"{workload}_out", "f1"):
            run = noise(grid, "f1", out=worley.noise(grid.shape))
            ns = nanoseconds(run, grid.samples)
            print_row(f"{workload}_out", "f1", ns, rust(program, workload))
    for dimensions in (2, 3):
        if wanted(workload := f"scatter{dimensions}d_out", "f1"):
            points = np.random.default_rng(1).uniform(-1e3, 1e3, (2**20, dimensions)).astype("f4")
            run = partial(worley.sample, points, seed=1, threads=1, out=np.ones(2**20, np.float32))
            ns = nanoseconds(run, len(points))
            print_row(workload, "f1", ns, rust(program, f"scatter{dimensions}d"))


def costs(program: str) -> None:
    """Every feature, on four of the shapes of the suite `costs`."""
    points = np.random.default_rng(1).uniform(-1e3, 1e3, (2**16, 3)).astype("f4")
    calls: dict[str, Callable[..., Any]] = {
        "image": partial(worley.noise, (300, 1000), cells=12),
        "volume": partial(worley.noise, (30, 70, 100), cells=(1.4, 3.27, 4.67)),
        "points2d": partial(worley.sample, points[:, :2].copy()),
        "points3d": partial(worley.sample, points),
    }
    for feature in json.loads(subprocess.check_output([program, "features"])):
        name, options = feature["name"], feature["options"] | {"value": feature["value"]}
        if feature["period"]:
            options |= {"cells": feature["period"], "tile": True}
        for workload, call in calls.items():
            # Here a grid's period is its own size.
            if wanted(workload, name) and (workload.startswith("points") or not feature["period"]):
                out = call(**options)
                ns = nanoseconds(partial(call, **options, threads=1, out=out), out.size)
                print_row(workload, name, ns, rust(program, workload, "costs", name))


def overhead() -> None:
    """The whole time of a call for one sample."""
    point = np.array([[0.3, 0.7]])
    calls = {
        "call_noise": lambda: [worley.noise((1, 1), cells=1, seed=1) for _ in range(1000)],
        "call_sample": lambda: [worley.sample(point, seed=1) for _ in range(1000)],
    }
    for workload, run in calls.items():
        if wanted(workload, "f1"):
            print_row(workload, "f1", nanoseconds(run, 1000))


if __name__ == "__main__":
    if sys.argv[1:]:
        {"rust": against_rust, "costs": costs}[sys.argv[1]](sys.argv[2])
    else:
        against_peers()
        weighted_labels()
        overhead()
