"""The arguments that several functions share."""

from collections.abc import Callable, Sequence
from string import Template
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

from numpy.typing import ArrayLike, NDArray

from worley import _worley

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = int | Sequence[int]
PerAxis: TypeAlias = float | Sequence[float] | Array
Values: TypeAlias = tuple[str, ...] | list[str]
Edges: TypeAlias = Literal["inside", "shared"]
Pair: TypeAlias = tuple[int, int]
Slopes: TypeAlias = str | Sequence[str | None] | None
Function = TypeVar("Function", bound=Callable[..., Any])


class Pattern(TypedDict, total=False):
    """The options that define a pattern."""

    seed: int
    layout: Literal["grid", "hex", "poisson", "spaced"]
    points: int
    jitter: float
    variety: float
    metric: str
    smoothness: float
    phase: float | None
    octaves: int
    lacunarity: float
    gain: float
    warp: float
    warp_frequency: float
    warp_octaves: int
    density: ArrayLike | Callable[..., ArrayLike] | None
    density_range: tuple[float, float] | None
    density_box: tuple[PerAxis, PerAxis] | None


_DENSITY_HELP = """\
    density=None: Points to a cell (1 to 4096): a number, an array over the box, or a function
        of arrays (x, y[, z[, w]]) in cells
    density_range=None: The two densities that 0 and 1 stand for, as in a mask
    density_box=None: The lowest and highest corner of the array, in NumPy's order"""


def lists_options(function: Function) -> Function:
    """Ends a docstring with the options of a pattern, as the engine describes them."""
    if function.__doc__:
        # Python removes a docstring's indentation from 3.13 on, so take it from the last line.
        body, _, indent = function.__doc__.rpartition("\n")
        options = _worley.pattern_options()
        lines = [f"    {name}={default}: {text}" for name, text, default in options]
        lines += _DENSITY_HELP.splitlines()
        function.__doc__ = f"\n{indent}".join([body + "\n", "Pattern options:", *lines])
    return function


def describes(options: list[tuple[str, str]]) -> Callable[[Function], Function]:
    """Replaces each `$name` in a docstring by the baker's description of that option."""

    def decorate(function: Function) -> Function:
        if function.__doc__:
            function.__doc__ = Template(function.__doc__).substitute(dict(options))
        return function

    return decorate
