"""Seconds of CPU time that FXC and Godot take over each look, as a table.

WORLEY, FXC and GODOT name the programs. Looks may be named as arguments.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

# Each entry point, called at `p`.
CALLS = [
    "worley_look(p.xy, p.z, worley_defaults())",
    "worley_surface(p.xy, p.zw, p.wz, p.z, worley_defaults())",
]
# Godot compiles a shader when it first draws with it.
DRAW = """extends SceneTree
func _init():
\tvar rectangle = ColorRect.new()
\trectangle.size = Vector2(2, 2)
\trectangle.material = ShaderMaterial.new()
\trectangle.material.shader = load("look.gdshader")
\troot.add_child(rectangle)
\tfor frame in 2:
\t\tawait RenderingServer.frame_post_draw
\tquit()
"""


def worley(*arguments: str) -> str:
    return subprocess.check_output([os.environ["WORLEY"], *arguments], text=True)


def seconds(command: list[str], folder: Path) -> float:
    """With no cache of compiled shaders. Wine's services outlive a run, and go on writing there."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        homes = {f"XDG_{kind}_HOME": home for kind in ["CONFIG", "DATA", "CACHE"]}
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        quiet = subprocess.DEVNULL
        subprocess.run(
            command, cwd=folder, env=os.environ | homes, check=True, stdout=quiet, stderr=quiet
        )
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def fxc(text: str, color: str, folder: Path) -> float:
    main = f"float4 main(float4 p : TEXCOORD0) : SV_Target {{ {color}; return float4(c, 1); }}"
    (folder / "look.hlsl").write_text(text + main.replace("vec3 c", "float3 c"))
    return seconds([os.environ["FXC"], "-T", "ps_5_0", "-E", "main", "look.hlsl"], folder)


def godot(text: str, color: str, folder: Path) -> float:
    main = f"void fragment() {{ vec4 p = vec4(UV, TIME, UV.x); {color}; COLOR = vec4(c, 1.0); }}"
    (folder / "look.gdshader").write_text(f"shader_type canvas_item;\n{text}{main}")
    (folder / "project.godot").write_text("config_version=5\n")
    (folder / "draw.gd").write_text(DRAW)
    options = "--audio-driver Dummy --resolution 64x64 --rendering-method gl_compatibility"
    command = [os.environ["GODOT"], *options.split(), "--script", "draw.gd"]
    return seconds(["xvfb-run", "--auto-servernum", *command], folder)


def main(folder: Path) -> None:
    compilers = {"hlsl": fxc, "godot": godot}
    idle = {language: run("", "vec3 c = p.xyz", folder) for language, run in compilers.items()}
    print(
        "| Look | FXC, look | FXC, surface | Godot, look | Godot, surface |\n|---|---|---|---|---|"
    )
    for name in sys.argv[1:] or [line.split()[0] for line in worley("looks").splitlines()]:
        if "out height" not in worley("looks", name):
            continue
        times = []
        for language, run in compilers.items():
            text = worley("shader", name, "--lang", language)
            for call, more in zip(CALLS, ["", " + look.normal"], strict=True):
                color = f"WorleyLook look = {call}; vec3 c = look.color * look.height{more}"
                times.append(run(text, color, folder) - idle[language])
        print(f"| {name} | {' | '.join(f'{time:.1f}' for time in times)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
