"""WGSL in Tint, the compiler of Chromium's WebGPU. Run by `cargo xtask test tint`."""

import json
import subprocess

from exports import HERE, corpus


def test_the_corpus_compiles(tmp_path):
    wrong = tmp_path / "wrong.wgsl"
    wrong.write_text("fn f() -> f32 { return 1u; }")
    command = ["node", HERE / "tint.mjs", wrong, *corpus("wgsl")]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    assert report.pop(str(wrong))
    complaints = [f"{file}:{line}" for file, lines in report.items() for line in lines]
    assert not complaints, "\n".join(complaints)
