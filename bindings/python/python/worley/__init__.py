"""Exact, fast cellular (Worley, Voronoi) noise in 2D, 3D and 4D, as NumPy arrays.

>>> import worley
>>> walls = worley.noise((512, 1024), cells=8, value="f2-f1", seed=1, tile=True)
>>> walls.shape, walls.dtype
((512, 1024), dtype('float32'))

`noise` fills a grid, `sample` takes any points, and `lazy` is a grid too large to hold.
`points` lists the points that the cells grow from, and `nearest` finds them. `render` and
`render_at` compute a look, `material` makes its files, and `shader` gives a look or a pattern as
shader source. `polygons`, `outline` and `regions` give the cells as things, and `mesh` puts a look
on a model.

Shapes, `cells` and `origin` are in NumPy's order, (z, y, x). The columns of an array of points
are (x, y, z), so column 0 runs along an array's last axis.
"""

from worley._lazy import Lazy, lazy
from worley._material import Material, material
from worley._mesh import Mesh, mesh
from worley._nearest import Nearest, nearest
from worley._noise import noise, sample
from worley._outline import Outline, outline
from worley._points import points
from worley._polygons import Polygons, polygons
from worley._recipes import Source, looks, render, render_at
from worley._regions import Regions, regions, regions_at
from worley._shader import shader
from worley._worley import VERSION as __version__

__all__ = [
    "Lazy",
    "Material",
    "Mesh",
    "Nearest",
    "Outline",
    "Polygons",
    "Regions",
    "Source",
    "__version__",
    "lazy",
    "looks",
    "material",
    "mesh",
    "nearest",
    "noise",
    "outline",
    "points",
    "polygons",
    "regions",
    "regions_at",
    "render",
    "render_at",
    "sample",
    "shader",
]
