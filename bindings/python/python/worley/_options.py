"""The arguments that several functions share."""

from collections.abc import Callable, Sequence
from string import Template
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

from numpy.typing import NDArray

from worley import _worley

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = int | Sequence[int]
PerAxis: TypeAlias = float | Sequence[float] | Array
Values: TypeAlias = tuple[str, ...] | list[str]
Function = TypeVar("Function", bound=Callable[..., Any])


class Pattern(TypedDict, total=False):
    """The options that define a pattern."""

    seed: int
    layout: Literal["grid", "hex", "poisson"]
    points: int
    jitter: float
    metric: str
    smoothness: float
    phase: float | None
    octaves: int
    lacunarity: float
    gain: float
    warp: float
    warp_frequency: float
    warp_octaves: int


def lists_options(function: Function) -> Function:
    """Ends a docstring with the options of a pattern, as the engine describes them."""
    if function.__doc__:
        # Python removes a docstring's indentation from 3.13 on, so take it from the last line.
        body, _, indent = function.__doc__.rpartition("\n")
        options = _worley.pattern_options()
        lines = [f"    {name}={default}: {text}" for name, text, default in options]
        function.__doc__ = f"\n{indent}".join([body + "\n", "Pattern options:", *lines])
    return function


def describes(options: list[tuple[str, str]]) -> Callable[[Function], Function]:
    """Replaces each `$name` in a docstring by the baker's description of that option."""

    def decorate(function: Function) -> Function:
        if function.__doc__:
            function.__doc__ = Template(function.__doc__).substitute(dict(options))
        return function

    return decorate
