"""Getting an OpenGL context, and building programs from the shader files."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import Any

import moderngl
import numpy as np

from puppets.errors import GambolError
from puppets.rotations import Array

SHADERS = Path(__file__).parent / "shaders"
VERSION = 330
# The texture unit of each sampler.
UNITS = {
    "bones": 0,
    "shadows": 1,
    "grain": 2,
    "ridges": 3,
    "glyphs": 4,
    "canvas": 5,
    "picture": 6,
    "strides": 7,
    "texels": 8,
}
CORNERS = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]], "f4")  # of a square, as a strip


def no_opengl(cause: object) -> GambolError:
    cure = "update the graphics driver"
    if sys.platform.startswith("linux"):
        cure = "install Mesa (on Debian or Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri)"
    said = " ".join(str(cause).split())[:100]
    return GambolError(f"OpenGL 3.3 is not available ({said}): {cure}; the VPython screen still works without it")


def offscreen() -> moderngl.Context:
    """A context with no window. On Linux EGL needs no display; GLX is for drivers that lack EGL."""
    choices: list[dict[str, Any]] = [{"backend": "egl"}, {}] if sys.platform.startswith("linux") else [{}]
    causes = []
    for settings in choices:
        try:
            return moderngl.create_context(VERSION, standalone=True, **settings)
        except Exception as error:  # moderngl raises a bare Exception
            causes.append(error)
    raise no_opengl(causes[0])


def is_software(context: moderngl.Context) -> bool:
    return bool(re.search("llvmpipe|softpipe|swiftshader|software|basic render", context.info["GL_RENDERER"], re.I))


def _source(name: str) -> str:
    text = (SHADERS / f"{name}.glsl").read_text(encoding="utf-8")
    return re.sub(r'^#include "(\w+)"$', lambda match: _source(match[1]), text, flags=re.M)


def program(context: moderngl.Context, name: str, *defines: str) -> moderngl.Program:
    """Both stages stand in one file, under `#ifdef VERTEX` and `#else`."""
    head = f"#version {VERSION} core\n" + "".join(f"#define {define}\n" for define in defines)
    built = context.program(
        vertex_shader=f"{head}#define VERTEX\n#define PASS out\n{_source(name)}",
        fragment_shader=f"{head}#define PASS in\n{_source(name)}",
    )
    put(built, **UNITS)
    return built


def put(program: moderngl.Program, **uniforms: Any) -> None:
    """Set uniforms, passing over those that the compiler found no use for."""
    for name, value in uniforms.items():
        if isinstance(uniform := program.get(name, None), moderngl.Uniform):
            uniform.value = value


def bind(
    program: moderngl.Program,
    *buffers: tuple[moderngl.Buffer, str, str],
    triangles: moderngl.Buffer | Array | None = None,
) -> moderngl.VertexArray:
    """A vertex array from (buffer, format, attribute names). A shadow's program leaves most attributes unused."""
    if isinstance(triangles, np.ndarray):
        triangles = program.ctx.buffer(triangles.astype("u4", order="C"))
    content = [(buffer, layout, *names.split()) for buffer, layout, names in buffers]
    return program.ctx.vertex_array(program, content, triangles, skip_errors=True)


def refill(buffer: moderngl.Buffer, data: Any) -> None:
    """Replace a buffer's content with an array's, without waiting for what is still being drawn from it."""
    buffer.orphan(max(data.nbytes, 4))
    if data.nbytes:
        buffer.write(data)
