"""Outlines and meshes, checked by libraries that we didn't write: `cargo xtask test geometry`."""

import os
import subprocess

import pytest


@pytest.fixture
def worley(tmp_path, monkeypatch):
    """Runs the command in an empty folder, and returns all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        command = [os.environ["WORLEY"], *line.split()]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run
