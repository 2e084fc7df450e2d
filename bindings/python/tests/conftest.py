import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest
import worley

COMMAND = Path(sysconfig.get_path("scripts")) / "worley"


def pytest_sessionstart():
    assert Path(sysconfig.get_path("platlib")) in Path(worley.__file__).parents, "not the wheel"


@pytest.fixture
def command(tmp_path):
    """Runs the wheel's command, and returns the array, the table or the path that it writes."""

    def run(line, ending="npy"):
        path = tmp_path / f"out.{ending}"
        subprocess.run([COMMAND, *line.split(), "-o", path], check=True, cwd=tmp_path)
        if ending == "exr":
            return path
        return np.load(path) if ending == "npy" else np.loadtxt(path, delimiter=",", skiprows=1)

    return run
