"""Looks and patterns as shader source."""

from collections.abc import Mapping
from typing import Any, Literal

from worley import _worley
from worley._options import Values
from worley._recipes import Param, Recipe, load


def shader(
    recipe: Recipe | None = None,
    *,
    lang: Literal["glsl", "wgsl", "hlsl", "godot", "shadertoy"] = "glsl",
    dim: int | None = None,
    prefix: str = "worley",
    output: str | Values | None = None,
    params: Mapping[str, Param] | None = None,
    **options: Any,
) -> str:
    """Source text that gives the same pattern on a GPU.

    Args:
        recipe: As for `render`. Without one, the text has the plain noise functions.
        lang: The shading language.
        dim: How many coordinates a position has: 2 or 3, or 4 for plain noise.
        prefix: What every global name starts with.
        output: The outputs of a recipe to include. By default, all.
        params: As for `render`.
        options: With a recipe: `seed` and its parameters, which become the shader's defaults;
            `endless`; and `short=True`, to leave out `worley_surface` and the normal. Without:
            `value` and the pattern options of `noise`; `slopes=True`, for each distance's
            gradient; and `period`, the cells after which the pattern repeats, as one number or
            in NumPy's order.

    >>> "worley_look(" in worley.shader("mud", plates=8)
    True
    >>> "fn cracks_cells(" in worley.shader(lang="wgsl", value="edge", dim=3, prefix="cracks")
    True
    """
    source = (lang, dim, prefix)
    if recipe is not None:
        seed, phase = options.pop("seed", 0), options.pop("phase", 0.0)
        endless, short = options.pop("endless", None), options.pop("short", None)
        loaded = load(recipe, params, options, seed, phase, endless=endless, short=short)
        return _worley.look_shader(loaded, output, source)
    if output is not None or params is not None:
        raise TypeError(f"{'params' if output is None else 'output'}: needs a recipe")
    period, value = options.pop("period", None), options.pop("value", "f1")
    slopes = options.pop("slopes", False)
    return _worley.noise_shader(period, value, slopes, options, source)
