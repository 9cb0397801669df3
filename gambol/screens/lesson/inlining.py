"""The live page's files as one file of HTML, which starts from `assets/lesson.js` in place of the socket."""

from __future__ import annotations

import base64
import gzip
import html
import re
from importlib import metadata, resources

from gambol.screens.page import bridge

# Nothing may be fetched. VPython's library builds some of its functions from text.
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'"
)
IMPORT = re.compile(r'^import (?:\* as (\w+)|(\{[^}]*\})) from "\./([\w.-]+)";', re.M)
EXPORT = re.compile(r"^export ((?:async function|function|const|class) (\w+))", re.M)


def page(title: str, index: str, store: bytes, kind: str = "lesson") -> str:
    """The page, with a lesson's `index` (JSON) and its `store` of numbers. Packed, they can hold no markup.

    `kind` is "lesson", "cell" or "quiz": the script that starts it.
    """
    files = _assets("page", "lesson", *["quiz"] * (kind == "quiz"))
    libraries = bridge.scripts()
    licence = metadata.distribution("vpython").read_text("LICENSE.txt")
    icon = base64.b64encode(files["icon.svg"].encode()).decode()
    head = [
        '<meta charset="utf-8" />',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}" />',
        f"<title>{html.escape(title)} · Gambol</title>",
        f"<!--\nThis page draws with VPython.\n\n{licence}\n{files['licences.txt']}-->",
        f'<link rel="icon" href="data:image/svg+xml;base64,{icon}" />',
        *(f"<style>\n{text}</style>" for name, text in files.items() if name.endswith(".css")),
    ]
    scripts = [
        *(_script(library.decode()) for library in libraries.values()),
        _script(_packed(index.encode()), ' type="text/plain" id="lesson-index"'),
        _script(_packed(store), ' type="text/plain" id="lesson-store"'),
        _script(bundle(files, f"{kind}.js"), ' type="module"'),
    ]
    bare = re.sub(r" *(<script .*</script>|<link .*>|<title>.*</title>|<meta charset.*>)\n", "", files["index.html"])
    top, middle, bottom = re.split(r"(?<=<head>)|(?=</body>)", bare)
    return "\n".join([top, *head, middle, *scripts, bottom])


def framed(title: str, inner: str) -> str:
    """A small page that holds the page `inner` packed, and runs it only while in sight (`assets/frame.js`)."""
    style = (
        "html, body, iframe { display: block; width: 100%; height: 100%; margin: 0; border: 0; background: #e6edf5 }"
    )
    parts = [
        f"<!doctype html><title>{html.escape(title)}</title><style>{style}</style><body>",
        _script(_packed(inner.encode(errors="replace")), ' type="text/plain" id="page"'),
        _script(bundle(_assets("lesson"), "frame.js"), ' type="module"'),
    ]
    return "\n".join(parts)


def _assets(*packages: str) -> dict[str, str]:
    """The texts of those screens' files, by name."""
    folders = (resources.files(f"gambol.screens.{package}") / "assets" for package in packages)
    return {file.name: file.read_text("utf-8") for folder in folders for file in folder.iterdir() if file.is_file()}


def bundle(files: dict[str, str], entry: str) -> str:
    """The module `entry` and all that it imports, as one: each runs in a function, which returns its exports."""
    parts: dict[str, str] = {}

    def link(found: re.Match[str]) -> str:
        add(found[3])
        return f'const {found[1] or found[2].replace(" as ", ": ")} = modules["{found[3]}"];'

    def add(name: str) -> None:
        if name not in parts:
            exports = ", ".join(found[2] for found in EXPORT.finditer(files[name]))
            body = EXPORT.sub(r"\1", IMPORT.sub(link, files[name]))
            parts[name] = f'modules["{name}"] = await (async () => {{\n{body}return {{ {exports} }};\n}})();\n'

    add(entry)
    return "const modules = {};\n" + "".join(parts.values())


def _script(text: str, attributes: str = "") -> str:
    """These two would end the element early. Where code can hold them, a backslash changes nothing."""
    safe = re.sub(r"(?i)<(?=/script|!--)", r"<\\", text)
    return f"<script{attributes}>\n{safe}\n</script>"


def _packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()
