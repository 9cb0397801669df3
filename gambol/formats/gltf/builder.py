"""A glTF document that things are added to, and that is saved as one .glb."""

from __future__ import annotations

import hashlib
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from gambol.formats.gltf.schema import COMPONENTS, SHAPES
from puppets.rotations import Array

VERTICES, CORNERS = 34962, 34963  # what a GPU uses a stretch of the buffer for

Json = dict[str, Any]


class Builder:
    """The JSON of a document and its one buffer. Adding moves nothing, so every number in it stays true."""

    def __init__(self, document: Json | None = None, buffer: bytes = b"", other_chunks: bytes = b"") -> None:
        self.json: Json = document or {"asset": {"version": "2.0", "generator": "Gambol"}, "scene": 0}
        self.buffer = bytearray(buffer)
        self.other_chunks = other_chunks  # what a .glb held beside its JSON and buffer, with their headers
        self._known: dict[object, int] = {}

    def add(self, kind: str, entry: Json) -> int:
        """Append `entry` to the list `kind`, such as "nodes", and return its number."""
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def shared(self, kind: str, entry: Json) -> int:
        """Like `add`, but what is added twice is stored once."""
        key = kind, json.dumps(entry)
        if key not in self._known:
            self._known[key] = self.add(kind, entry)
        return self._known[key]

    def store(self, raw: bytes) -> int:
        """Append `raw` to the buffer, at a multiple of four bytes, and return where it starts."""
        self.buffer += bytes(-len(self.buffer) % 4) + raw
        return len(self.buffer) - len(raw)

    def view(self, raw: bytes, target: int | None = None) -> int:
        """The number of a new buffer view that holds `raw`."""
        view = {"buffer": 0, "byteOffset": self.store(raw), "byteLength": len(raw)}
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def array(self, values: Array, kind: str = "<f4", target: int | None = None, bounded: bool = False) -> int:
        """The number of an accessor for `values`. A matrix is stored as given, so give it by columns."""
        values = (values + 0).astype(kind)  # adding zero makes −0 plain
        raw = values.tobytes()
        key = hashlib.sha256(raw).digest(), kind, values.shape, target, bounded
        if key not in self._known:
            entry = {
                "bufferView": self.view(raw, target),
                "componentType": next(code for code, each in COMPONENTS.items() if np.dtype(each) == values.dtype),
                "count": len(values),
                "type": next(name for name, shape in SHAPES.items() if shape == values.shape[1:]),
            }
            if bounded:
                entry |= {"min": values.min(axis=0).ravel().tolist(), "max": values.max(axis=0).ravel().tolist()}
            self._known[key] = self.add("accessors", entry)
        return self._known[key]

    def save(self, path: Path) -> None:
        buffer = self.json.get("buffers", [{}])[0] | {"byteLength": len(self.buffer)}
        text = json.dumps(self.json | {"buffers": [buffer]}, separators=(",", ":")).encode()
        body = [_chunk(b"JSON", text, b" "), _chunk(b"BIN", bytes(self.buffer), b"\0"), self.other_chunks]
        with path.open("wb") as file:
            file.writelines([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, body))), *body])


def _chunk(kind: bytes, raw: bytes, filler: bytes) -> bytes:
    padding = filler * (-len(raw) % 4)
    return b"".join([struct.pack("<I4s", len(raw) + len(padding), kind), raw, padding])
