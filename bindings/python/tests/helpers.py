import numpy as np


def assert_same(actual, expected):
    """Equal in shape, type and every bit."""
    np.testing.assert_array_equal(actual, expected, strict=True)


def centres(shape, cells, origin=0):
    """A grid's samples as points, x first, snapped as docs/pattern.md says."""
    cells, origin = (np.broadcast_to(numbers, len(shape)) for numbers in (cells, origin))
    axes = [
        o + (np.arange(n) + 0.5) * (c / n) for n, c, o in zip(shape, cells, origin, strict=True)
    ]
    return np.round(np.stack(np.meshgrid(*axes, indexing="ij")[::-1], axis=-1) * 2**20) / 2**20
