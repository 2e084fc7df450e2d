"""Lazy arrays, alone and on a cluster."""

import pickle
import time

import dask.array as da
import numpy as np
import pytest
import worley
import zarr
from distributed import Client, LocalCluster, wait
from helpers import assert_same

SHAPE = (12, 20, 30)
OPTIONS = {"cells": 5.5, "origin": (0.25, -3, 1e6), "layout": "poisson", "seed": 3}
KEYS = [
    ...,
    3,
    -1,
    (),
    (2, 3, 4),
    (..., 2, 3, 4),
    (np.int8(2), ..., np.uint64(4)),
    np.s_[2:9:3, ::-1, -7:],
    np.s_[5:2],
    np.s_[:, 100:, ::-1000],
    np.s_[None, 1, ..., None, 5:],
    np.s_[:, [7, -1, 7]],
    np.s_[1, :, [[2, 3], [0, 29]]],
    np.s_[..., []],
    np.arange(12) % 5 == 0,
]


@pytest.mark.parametrize("key", KEYS, ids=str)
@pytest.mark.parametrize("value", ["f1", "label"])
def test_indices_act_as_on_an_array(key, value):
    part = worley.lazy(SHAPE, value=value, **OPTIONS)[key]
    expected = worley.noise(SHAPE, value=value, **OPTIONS)[key]
    assert type(part) is type(expected)
    assert_same(part, expected)


@pytest.mark.parametrize(
    "key", [12, -13, [0, 12], 1.5, "a", True, (0, 0, 0, 0), (..., ...), ([1], [1]), 10**30], ids=str
)
def test_bad_indices(key):
    with pytest.raises(IndexError):
        worley.lazy(SHAPE)[key]


def test_it_pickles_small_and_keeps_its_options():
    cells = [500, 500, 500]
    huge = worley.lazy((20_000,) * 3, cells=cells, value="edge", range=(0, 0.5))
    cells[0] = 1
    pickled = pickle.dumps(huge)
    assert len(pickled) < 500
    assert (huge.shape, huge.dtype, huge.nbytes, len(huge)) == ((20_000,) * 3, "f4", 32e12, 20_000)
    assert_same(pickle.loads(pickled)[-3:, 777, ::1000], huge[-3:, 777, ::1000])


def test_a_plane_of_4d_noise():
    options = {"origin": (0.3, 0.7, 0, 0)}
    assert_same(np.asarray(worley.lazy(40, **options)), worley.noise(40, **options))


def test_dask_tells_patterns_apart():
    a, b, same = (da.from_array(worley.lazy(64, seed=seed), chunks=20) for seed in (1, 2, 1))
    assert a.name == same.name != b.name
    assert_same(
        (a - b)[[3, 1]].compute(), (worley.noise(64, seed=1) - worley.noise(64, seed=2))[[3, 1]]
    )


def test_a_cluster_writes_zarr_though_a_worker_is_killed(tmp_path):
    shape, chunks, gate = (96, 100, 110), (32, 32, 32), tmp_path / "gate"
    options = {"cells": 11, "layout": "poisson", "seed": 9}

    def hold(block):
        """Stalls once some chunks are written, so that the kill comes midway on any machine."""
        while len(list(tmp_path.glob("*/c/*/*/*"))) >= 8 and not gate.exists():
            time.sleep(0.05)
        return block

    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    values = ["f2-f1", "label"]
    arrays = [da.from_array(worley.lazy(shape, value=v, **options), chunks=chunks) for v in values]
    arrays = [array.map_blocks(hold, meta=array._meta) for array in arrays]
    stores = [
        zarr.create_array(tmp_path / value, shape=shape, chunks=chunks, dtype=array.dtype)
        for value, array in zip(values, arrays, strict=True)
    ]
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=tmp_path / "workers",
    )
    with cluster, Client(cluster) as client:
        writing = client.compute(da.store(arrays, stores, lock=False, compute=False))
        wait_for(lambda: sum(store.nchunks_initialized for store in stores) >= 4)
        wait_for(lambda: any(client.processing().values()))
        busy = next(address for address, tasks in client.processing().items() if tasks)
        victim = next(w for w in cluster.workers.values() if w.worker_address == busy)
        victim.process.process.kill()
        wait_for(lambda: busy not in client.processing())
        assert sum(store.nchunks_initialized for store in stores) < stores[0].nchunks
        gate.touch()
        wait(writing, timeout=120)
        client.gather(writing)

    for store, expected in zip(stores, worley.noise(shape, value=values, **options), strict=True):
        assert_same(store[...], expected)
