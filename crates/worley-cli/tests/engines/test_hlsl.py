"""HLSL in Microsoft's compilers, which Unity and Unreal use. Run by `cargo xtask test hlsl`."""

import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from exports import HILLS, corpus, snippets, use_everything, worley

# The oldest profile that each compiler is promised to work with.
PROFILES = {"FXC": "ps_4_0", "DXC": "ps_6_0"}
# A look with every output that the manual reads, and quick to compile.
LIT = "hills.worley"
MAIN = "float4 main(float4 p : TEXCOORD0) : SV_Target"


@pytest.fixture(params=PROFILES)
def compiler(request, tmp_path, monkeypatch):
    """Compiles a pixel shader, and gives whether that worked, with the errors and warnings."""
    monkeypatch.chdir(tmp_path)
    Path(LIT).write_text(HILLS)

    def run(text, name="shader.hlsl"):
        Path(name).write_text(text)
        command = [os.environ[request.param], "-T", PROFILES[request.param], "-E", "main", name]
        # Wine's services would hold a pipe open long after the compiler ends.
        with tempfile.TemporaryFile("w+", errors="replace") as messages:
            done = subprocess.run(command, check=False, stdout=subprocess.DEVNULL, stderr=messages)
            messages.seek(0)
            return done.returncode == 0, messages.read().strip()

    return run


def export(look, *options):
    return worley("shader", look, "--lang", "hlsl", *options)


def test_the_corpus_compiles(compiler, request):
    files = corpus("hlsl")
    if request.node.callspec.id == "FXC":
        # It takes seconds over each look, so it has each in 2D or in 3D, and DXC in both.
        looks = sorted({file.stem[:-2] for file in files if file.name.startswith("look")})
        spared = {f"{look}-{2 + number % 2}" for number, look in enumerate(looks)}
        files = [file for file in files if file.stem not in spared]

    def complaint(file):
        main = f"{MAIN} {{ {use_everything(file, 'float')} return sum; }}"
        compiled, messages = compiler(file.read_text() + main, file.name)
        # A generated recipe may well divide by zero, and deserve a warning.
        accepted = compiled and (not messages or file.name.startswith("generated"))
        return "" if accepted else f"{file.name}: {messages}\n"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = "".join(pool.map(complaint, files))
    assert not complaints, complaints


def test_the_wrapper_for_unity_can_be_included_twice_beside_the_export(compiler):
    (wrapper,) = snippets("Unity", "hlsl")
    wrapper = wrapper.replace('#include "mud.hlsl"', export(LIT))
    main = f"{MAIN} {{ float4 c, n; Mud_float(p.xy, p.z, c.rgb, n.xyz, c.a, n.w); return c + n; }}"
    assert compiler(export(LIT) + wrapper + wrapper + main) == (True, "")


def test_the_custom_node_for_unreal_compiles(compiler):
    (code,) = snippets("Unreal", "hlsl")
    node = "float3 node(float2 UV, out float3 Normal, out float Roughness, out float Occlusion)"
    main = f"{MAIN} {{ float4 c, n; c.rgb = node(p.xy, n.xyz, n.w, c.a); return c + n; }}"
    assert compiler(f"{export(LIT)}{node} {{ {code} }}\n{main}") == (True, "")


def test_a_second_look_is_never_taken_for_the_first(compiler):
    main = f"{MAIN} {{ return p; }}"
    compiled, messages = compiler(export("mud") + export("stone") + main)
    assert not compiled and "redefinition" in messages
    assert compiler(export("mud") + export("stone", "--prefix", "stone") + main) == (True, "")
