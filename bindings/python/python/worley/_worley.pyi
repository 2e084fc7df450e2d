from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Options: TypeAlias = Mapping[str, object]
# (cells, origin, tile)
_Area: TypeAlias = tuple[object, object, object]
# (value, slope, range, invert, threads)
_Request: TypeAlias = tuple[object, object, object, object, object]
# (name, source, read, params, seed, phase, keywords)
_Recipe: TypeAlias = tuple[
    str, bytes | None, Callable[[str], bytes] | None, Mapping[str, object], object, object, _Options
]
# (lang, dim, prefix)
_Source: TypeAlias = tuple[object, object, object]
_Arrays: TypeAlias = NDArray[Any] | tuple[NDArray[Any], ...]

VERSION: str

@final
class Field:
    def __new__(
        cls, shape: object, edges: object, area: _Area, request: _Request, options: _Options
    ) -> Field: ...
    @property
    def shape(self) -> list[int]: ...
    def read(self, indices: list[NDArray[np.int64]]) -> NDArray[Any]: ...

def command(arguments: list[str]) -> int: ...
def save(path: object, contents: bytes) -> None: ...
def pattern_options() -> list[tuple[str, str, str | None]]: ...
def noise(
    shape: object, edges: object, area: _Area, request: _Request, options: _Options, out: object
) -> _Arrays: ...
def sample(
    points: NDArray[Any], area: _Area, request: _Request, options: _Options, out: object
) -> _Arrays: ...
def points(
    shape: object, area: _Area, outer: object, value: object, options: _Options
) -> _Arrays: ...
def nearest(
    positions: NDArray[np.float64], count: object, area: _Area, threads: object, options: _Options
) -> list[NDArray[Any]]: ...
def looks() -> list[tuple[str, str]]: ...
def look_source(name: str) -> str: ...
def render_options() -> list[tuple[str, str]]: ...
def render(
    recipe: _Recipe,
    shape: object,
    output: object,
    options: _Options,
    threads: object,
) -> dict[str, NDArray[np.float32]]: ...
def render_at(
    recipe: _Recipe,
    positions: NDArray[np.float32],
    shape: tuple[int, ...],
    output: object,
    threads: object,
) -> dict[str, NDArray[np.float32]]: ...
def material_options() -> list[tuple[str, str]]: ...
def material(
    recipe: _Recipe, name: object, shape: object, threads: object
) -> tuple[list[tuple[str, bytes]], list[str]]: ...
def look_shader(recipe: _Recipe, output: object, source: _Source) -> str: ...
def noise_shader(
    period: object, value: object, slopes: object, options: _Options, source: _Source
) -> str: ...

# (positions, ids)
_Points: TypeAlias = tuple[NDArray[np.float64], NDArray[np.uint32]]
# (points, indices, weights)
_Blend: TypeAlias = tuple[_Points, NDArray[np.int32], NDArray[np.float32]]
_Floats: TypeAlias = NDArray[np.float32]

@final
class Drawing:
    def __new__(cls, area: _Area, lengths: tuple[object, ...], options: _Options) -> Drawing: ...
    def parts(
        self,
    ) -> tuple[tuple[float, float], list[NDArray[np.float64]], NDArray[np.uint32], int]: ...
    def text(self, as_svg: bool) -> str: ...

def polygons(
    area: _Area, options: _Options
) -> tuple[_Points, NDArray[np.float64], list[NDArray[np.int32]]]: ...
def regions(
    shape: object, start: object, radius: object, area: _Area, options: _Options
) -> tuple[list[int], _Blend]: ...
def regions_at(
    points: NDArray[np.float64], radius: object, area: _Area, options: _Options
) -> _Blend: ...
def most_mesh_bytes() -> int: ...
def mesh(
    recipe: _Recipe, model: tuple[object, object], options: tuple[object, ...]
) -> tuple[tuple[_Floats, NDArray[np.uint32], _Floats, _Floats], bool, list[str]]: ...
def mesh_file(
    path: object, vertices: _Floats, faces: NDArray[np.uint32], colors: _Floats, normals: _Floats
) -> bytes: ...
