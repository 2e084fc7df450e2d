"""The GIL, Ctrl-C, fork and a full disk."""

import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import worley
from conftest import COMMAND

# Each of these would take minutes or hours.
SLOW = "metric='minkowski:3', points=8, octaves=12"
LONG_CALLS = [
    f"worley.noise((100,) * 4, {SLOW})",
    f"worley.noise((100,) * 4, {SLOW}, threads=1)",
    f"worley.sample(np.zeros((10**8, 4), 'f4'), {SLOW})",
    f"worley.lazy((20_000,) * 3, cells=500, {SLOW})[:1000, :1000, :100]",
    "worley.render('mud', (400,) * 3, antialias=8)",
    "worley.material('mud', 8192, antialias=8)",
    "worley.lazy((1200,) * 3, cells=1200, value='label', layout='poisson', phase=0)",
]
HEAVY = "out color = cells(p, count: 8, metric: minkowski(3), points: 8, octaves: 8).f1"


def run_python(script):
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)


@pytest.mark.parametrize("call", LONG_CALLS)
def test_ctrl_c(call):
    # The timer's thread needs the GIL to send the signal, so this fails too if a call keeps it.
    run_python(f"""
import os, signal, threading, numpy as np, worley
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    assert worley.noise(1024).any()
else:
    raise SystemExit("the call ran to its end")
""")


@pytest.mark.parametrize(
    "call",
    [
        "worley.polygons(2500)",
        "worley.outline(1000, gap=0.01, round=0.01)",
        "worley.regions(2400, 0.5, cells=100, metric='minkowski:3', points=4)",
        "worley.regions_at(np.zeros((6 * 10**6, 2)), 0.5, metric='minkowski:3', points=4)",
        f"worley.mesh({HEAVY!r}, (np.eye(3), [[0, 1, 2]]), scale='1%', triangles=2e7)",
    ],
)
def test_signals_reach_geometry(call):
    # These end within seconds. A deaf call would let the handler run just once, as it returns.
    run_python(f"""
import collections, signal, numpy as np, worley
heard = collections.Counter()
def handler(_, frame):
    heard[frame.f_code, frame.f_lasti] += 1
    if max(heard.values()) == 3:
        signal.setitimer(signal.ITIMER_REAL, 0)
        raise KeyboardInterrupt
signal.signal(signal.SIGALRM, handler)
signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
try:
    {call}
except KeyboardInterrupt:
    assert len(worley.polygons(4)) == 16
else:
    raise SystemExit("the call ran to its end")
""")


@pytest.mark.parametrize(
    ("name", "call"),
    [("old.svg", "worley.outline()"), ("old.ply", "worley.mesh('mud', (np.eye(3), [[0, 1, 2]]))")],
)
def test_running_out_of_room_leaves_the_old_file(tmp_path, name, call):
    (tmp_path / name).write_text("old")
    run_python(f"""
import resource, numpy as np, pytest, worley
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
with pytest.raises(OSError, match="{name}"):
    {call}.save({str(tmp_path / name)!r})
""")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_ctrl_c_stops_the_command(tmp_path):
    (tmp_path / "a.worley").write_text("out height = 1")
    arguments = ["render", "a.worley", "--watch", "--size", "8", "-o", "a.png"]
    with subprocess.Popen(
        # A shell's background jobs, test runs among them, start with Ctrl-C ignored.
        ["env", "--default-signal=INT", COMMAND, *arguments],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            assert b"Watching" in process.stderr.readline()
            os.kill(process.pid, signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()


def test_python_runs_while_an_array_is_filled():
    out = np.full((2000, 2000), np.nan, np.float32)
    options = {"out": out, "threads": 1, "octaves": 8, "value": "round"}
    filling = threading.Thread(target=worley.noise, args=(out.shape,), kwargs=options)
    filling.start()
    while np.isnan(out[0, 0]) and filling.is_alive():
        time.sleep(0.001)
    assert not np.isnan(out[0, 0]) and np.isnan(out[-1, -1])
    filling.join()


def test_threads_work_after_a_fork():
    run_python("""
import multiprocessing, worley

def work(seed):
    noise = worley.noise(1500, seed=seed, threads=4)
    labels = worley.lazy(4000, cells=400, value="label", layout="poisson", seed=seed)[-9:]
    return noise.tobytes(), labels.tobytes(), worley.render("mud", 128, threads=4)["color"].tobytes()

expected = [work(seed) for seed in range(3)]
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(work, range(3)) == expected
""")


def test_numpy_is_the_only_dependency():
    run_python("""
import sys, importlib.metadata, worley
worley.lazy(8)[0]
assert not {"dask", "zarr", "scipy", "typing_extensions"} & set(sys.modules)
assert [name[:5] for name in importlib.metadata.requires("worley")] == ["numpy"]
""")
