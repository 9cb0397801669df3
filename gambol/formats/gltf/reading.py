"""Opening a .glb or .gltf, with the files that it names."""

from __future__ import annotations

import base64
import json
import os
import re
import struct
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from gambol.formats.gltf.accessors import Accessors, blaming
from gambol.formats.gltf.builder import Builder, Json
from gambol.formats.gltf.schema import Contents, checked
from gambol.formats.gltf.skinned import Skinned, skinned
from puppets import watching
from puppets.errors import GambolError
from puppets.paths import on_disk, read_bytes
from puppets.text import decode

MAX_BYTES = 250_000_000  # of a model and all the files that it names
MAX_OBJECTS = 1_000_000  # in its JSON; each bone of each clip takes about a dozen

# A required extension changes how the file is to be read. These ones we either follow, or need not: they concern only
# how surfaces are lit or how pictures are coded.
READABLE = re.compile(r"KHR_mesh_quantization|KHR_lights_punctual|KHR_materials_\w+|(KHR|EXT|MSFT)_texture_\w+")
COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}
PICTURE_TYPES = {
    rb"\x89PNG": "image/png",
    rb"\xff\xd8": "image/jpeg",
    rb"RIFF....WEBP": "image/webp",
    rb"\xabKTX": "image/ktx2",
    rb"....ftypavi": "image/avif",
    rb"DDS ": "image/vnd-ms.dds",
}


@dataclass(frozen=True, eq=False)
class Gltf:
    """A user's file."""

    path: Path
    json: Json  # as the file has it; change only the copy in a `builder`
    accessors: Accessors
    buffers: list[bytes]
    pictures: dict[int, bytes]  # by image number, of the images that have a URI
    other_chunks: bytes
    files: tuple[Path, ...]  # all that were read, by their whole paths

    @cached_property
    def skinned(self) -> Skinned:
        with blaming(self.path):
            return skinned(self.accessors, self.pictures)

    def builder(self) -> Builder:
        """A copy to add to and save. Its buffers and pictures are gathered into one buffer; nothing else changes."""
        file = Builder(json.loads(json.dumps(self.json)), other_chunks=self.other_chunks)
        starts = [file.store(buffer) for buffer in self.buffers]
        for view in file.json.get("bufferViews", []):
            # An optional compression keeps a second copy of the view's bytes, which it points to in the same way.
            for part in (view, *(view.get("extensions") or {}).values()):
                match {"byteOffset": 0} | part if isinstance(part, dict) else None:
                    case {"buffer": int(buffer), "byteOffset": int(offset)} if 0 < buffer < len(starts):
                        part |= {"buffer": 0, "byteOffset": starts[buffer] + offset}
        for entry in file.json.get("buffers", []):
            entry.pop("uri", None)
        for number, raw in self.pictures.items():
            image = file.json["images"][number]
            del image["uri"]
            image |= {"bufferView": file.view(raw), "mimeType": _picture_type(raw)}
        return file


def read(path: str | Path) -> Gltf:
    """Open and check a model. Any fault is one line that names the file, the place and the cause."""
    path = on_disk(path)
    raw = read_bytes(path, MAX_BYTES)
    with blaming(path), watching.noting() as named:
        text, binary, other_chunks = _chunks(raw) if raw.startswith(b"glTF") else (raw, None, b"")
        document = _parse(text)
        contents = checked(document)
        _check_extensions(contents)
        files, buffers, pictures = _Folder(path.parent, MAX_BYTES - len(raw)), [], {}
        for number, buffer in enumerate(contents.buffers):
            with blaming(f"buffers[{number}]"):
                content = files.read(buffer.uri) if buffer.uri is not None else None if number else binary
                if content is None:
                    raise GambolError("it has no uri, and the file holds no bytes for it")
                if len(content) < buffer.byte_length:
                    raise GambolError(f"cut short: it has {len(content):,} of its {buffer.byte_length:,} bytes")
                buffers.append(content[: buffer.byte_length])
        for number, image in enumerate(contents.images):
            if image.uri is not None:
                with blaming(f"images[{number}]"):
                    pictures[number] = files.read(image.uri)
                    _picture_type(pictures[number])
        accessors = Accessors(path, contents, _views(contents, buffers))
        accessors.check()
    return Gltf(path, document, accessors, buffers, pictures, other_chunks, (path.absolute(), *named))


def _chunks(raw: bytes) -> tuple[bytes, bytes | None, bytes]:
    """A .glb's JSON, its buffer, and any other chunks with their headers."""
    if len(raw) < 20:
        raise GambolError(f"cut short: it has only {len(raw)} bytes")
    version, length = struct.unpack_from("<II", raw, 4)
    if version != 2:
        raise GambolError(f"this is glTF {version}; export it again as glTF 2.0")
    if length > len(raw):
        raise GambolError(f"cut short: it has {len(raw):,} of its {length:,} bytes")
    at, found = 12, []
    for kind in (b"JSON", b"BIN\0"):
        if at + 8 <= length and raw[at + 4 : at + 8] == kind:
            end = at + 8 + int.from_bytes(raw[at : at + 4], "little")
            if end > length:
                raise GambolError(f"byte {at:,}: the chunk that starts here runs past the end of the file")
            found.append(raw[at + 8 : end])
            at = end
        elif not found:
            raise GambolError("byte 12: the first chunk of a .glb should be JSON")
    return found[0].rstrip(b"\0"), found[1] if found[1:] else None, raw[at:length]


def _parse(raw: bytes) -> Json:
    _refuse_pointer(raw)
    try:
        text: str | None = raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = decode(raw) if b"{" in raw[:64] else None
    if text is None or not text.lstrip().startswith("{"):
        raise GambolError("not a glTF file" if raw.strip() else "the file is empty")
    if text.count("{") > MAX_OBJECTS:
        raise GambolError(f"its JSON has more objects than the limit of {MAX_OBJECTS:,}; export it with fewer clips")
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        cause = re.sub(r"( starting)? at$", "", error.msg)
        raise GambolError(f"line {error.lineno}, column {error.colno}: not valid JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise GambolError("not valid JSON: it is nested too deeply, or a number is too long") from None
    asset = document.get("asset")
    if not isinstance(asset, dict) or "version" not in asset:
        raise GambolError("not a glTF file: it has no asset.version")
    if str(asset["version"]).partition(".")[0] != "2":
        raise GambolError(f"this is glTF {asset['version']!s:.20}; export it again as glTF 2.0")
    return document


def _refuse_pointer(raw: bytes) -> None:
    if raw.startswith(b"version https://git-lfs"):
        raise GambolError("this is a Git LFS pointer, not the file itself; run `git lfs pull`")


def _check_extensions(contents: Contents) -> None:
    for name in contents.extensions_required:
        if name in COMPRESSIONS:
            raise GambolError(
                f"it needs {name}, which we cannot read; export it without {COMPRESSIONS[name]} compression"
            )
        if not READABLE.fullmatch(name):
            raise GambolError(f"it needs the extension {name:.60}, which we cannot read; export it without")


def _picture_type(raw: bytes) -> str:
    for start, kind in PICTURE_TYPES.items():
        if re.match(start, raw, re.DOTALL):
            return kind
    raise GambolError("not a picture of a kind that glTF allows, such as PNG or JPEG")


def _views(contents: Contents, buffers: list[bytes]) -> list[memoryview]:
    views = []
    for number, view in enumerate(contents.buffer_views):
        end, buffer = view.byte_offset + view.byte_length, buffers[view.buffer]
        if end > len(buffer):
            raise GambolError(
                f"bufferViews[{number}] needs {end:,} bytes, but buffers[{view.buffer}] has {len(buffer):,}"
            )
        views.append(memoryview(buffer)[view.byte_offset : end])
    return views


@dataclass
class _Folder:
    """Where a model's URIs may lead, and how many more bytes they may bring."""

    path: Path
    bytes_left: int

    def read(self, uri: str) -> bytes:
        if uri[:5].lower() == "data:":
            header, _, content = uri.partition(",")
            try:
                raw = unquote_to_bytes(content)
                return base64.b64decode(raw + b"==") if header.endswith(";base64") else raw
            except ValueError:
                raise GambolError("its data URI is not valid base64") from None
        file = self._file(uri)
        if file.stat().st_size > self.bytes_left:
            raise GambolError(f"with {uri!r:.80} the model is larger than the limit of {MAX_BYTES:,} bytes")
        raw = read_bytes(file, self.bytes_left)
        self.bytes_left -= len(raw)
        with blaming(file):
            _refuse_pointer(raw)
        return raw

    def _file(self, uri: str) -> Path:
        if re.match(r"[A-Za-z][\w+.-]+:|//", uri):
            raise GambolError(f"{uri!r:.80} is an address, and nothing is fetched; put the file beside the model")
        for name in (unquote(uri), uri):  # some exporters do not encode a name, even one with a % in it
            if not name.isprintable():
                raise GambolError(f"{uri!r:.80} is not a file name")
            file = on_disk(self.path / name.replace("\\", "/"))
            if re.match(r"[A-Za-z]:", name) or not Path(os.path.realpath(file)).is_relative_to(self.path.resolve()):
                raise GambolError(f"{uri!r:.80} leads outside the model's folder; put the file beside the model")
            if os.path.isfile(file):
                return file
            watching.note(file)  # a viewer reloads when it appears
        raise GambolError(f"there is no file {unquote(uri)!r:.80} in the model's folder")
