"""The examples in docstrings and in the manual run, and the stubs match the extension."""

import doctest
import importlib
import importlib.metadata
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import worley

ROOT = Path(__file__).parents[3]
PAGES = {
    page.name: blocks
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    if (
        blocks := re.findall(
            r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
        )
    )
    and any("import worley" in block for block in blocks)
}
MODULES = ["worley", *(f"worley.{module.name}" for module in pkgutil.iter_modules(worley.__path__))]


@pytest.mark.parametrize("page", sorted({"python.md", *PAGES}))
def test_manual(page, tmp_path):
    script = tmp_path / "examples.py"
    script.write_text("\n".join(PAGES[page]), "utf-8")
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    module = importlib.import_module(name)
    assert doctest.testmod(module, extraglobs={"worley": worley, "np": np}).failed == 0


def test_every_function_has_an_example():
    functions = [getattr(worley, name) for name in worley.__all__ if name.islower()]
    assert [f for f in functions if callable(f) and ">>>" not in f.__doc__] == []


def test_the_wheel_has_the_licences_of_what_it_links():
    [notices] = [f for f in importlib.metadata.files("worley") if f.name == "THIRD-PARTY.txt"]
    headings = " ".join(re.findall(r"^== .*", notices.read_text("utf-8"), re.MULTILINE))
    assert {"pyo3", "wgpu", "fearless_simd"} <= set(re.split(r",? ", headings))


def test_stubs(tmp_path):
    (tmp_path / "allowed").write_text("worley._worley.__all__")
    stubtest = [sys.executable, "-m", "mypy.stubtest", "--allowlist", "allowed", "worley._worley"]
    subprocess.run(stubtest, cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("function", "options", "left_out"),
    [
        # The first two have forms of their own, and an animation is a loop over `phase`.
        (worley.render, worley._worley.render_options(), {"size", "output", "frames"}),
        (worley.material, worley._worley.material_options(), {"size"}),
    ],
)
def test_every_option_of_the_baker_that_applies_is_a_keyword(function, options, left_out):
    for name, text in options:
        if name not in left_out:
            assert re.search(f"{name}: .*{re.escape(text)}", function.__doc__)
            assert name in function.__kwdefaults__
