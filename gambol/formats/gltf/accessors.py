"""The numbers in a file's buffer, as arrays."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gambol.formats.gltf.schema import COMPONENTS, SHAPES, Contents, PrimitiveEntry
from puppets.errors import GambolError
from puppets.rotations import Array
from puppets.text import printable

MAX_ELEMENTS = 6_000_000  # in one accessor that we read; a sparse one can claim any number in a few bytes


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put `place` before any fault raised inside."""
    try:
        yield
    except GambolError as error:
        raise GambolError(printable(f"{place}: {error}")) from None


@dataclass(frozen=True, eq=False)
class Accessors:
    """A file's checked JSON, and the bytes of each buffer view."""

    path: Path
    contents: Contents
    views: list[memoryview]

    def check(self) -> None:
        """Refuse a file in which any accessor overruns its view, whether or not we read that one."""
        for number, entry in enumerate(self.contents.accessors):
            if entry.buffer_view is not None:
                size = np.dtype(COMPONENTS[entry.component_type]).itemsize * math.prod(SHAPES[entry.type])
                self._stride(number, entry.buffer_view, entry.byte_offset, entry.count, size)

    def read(self, number: int, *types: str, count: int | None = None, whole: bool = False) -> Array:
        """(element, component): an accessor that must be of one of `types`, and may have to hold `count` elements.

        The values are floats, unless they are `whole` numbers that count something.
        """
        entry, place = self.contents.accessors[number], f"accessors[{number}]"
        kind, width = np.dtype(COMPONENTS[entry.component_type]), math.prod(SHAPES[entry.type])
        if entry.type not in types:
            raise GambolError(f"{place} holds {entry.type} values, where {' or '.join(types)} is needed")
        if count is not None and entry.count != count:
            raise GambolError(f"{place} holds {entry.count:,} values, where {count:,} are needed")
        if entry.count > MAX_ELEMENTS:
            raise GambolError(f"{place} holds {entry.count:,} values; the limit is {MAX_ELEMENTS:,}")
        if entry.buffer_view is None:
            values = np.zeros((entry.count, width), kind)
        else:
            values = self._rows(number, entry.buffer_view, entry.byte_offset, (entry.count, width), kind)
        if sparse := entry.sparse:
            where, what = sparse.indices, sparse.values
            index_kind = np.dtype(COMPONENTS[where.component_type])
            rows = self._rows(number, where.buffer_view, where.byte_offset, (sparse.count, 1), index_kind)[:, 0]
            if rows.max() >= entry.count:
                raise GambolError(f"{place} has a sparse value at {rows.max():,}, but only {entry.count:,} values")
            values = values.copy()
            values[rows] = self._rows(number, what.buffer_view, what.byte_offset, (sparse.count, width), kind)
        if not np.isfinite(values).all():
            raise GambolError(f"{place}: value {np.isfinite(values).all(axis=1).argmin():,} is not a finite number")
        if whole:
            if values.min() < 0 or values.max() >= 2**32 or (kind.kind == "f" and (values % 1).any()):
                raise GambolError(f"{place} should hold whole numbers from 0 up")
            return values.astype(np.int64)
        if entry.normalized and kind.kind != "f":
            return np.maximum(values / np.iinfo(kind).max, -1)
        return values.astype(float)

    def attribute(self, primitive: PrimitiveEntry, name: str, *types: str, whole: bool = False) -> Array:
        """(vertex, component): a value for each of a primitive's vertices."""
        count = self.contents.accessors[primitive.attributes["POSITION"]].count
        with blaming(name):
            return self.read(primitive.attributes[name], *types, count=count, whole=whole)

    def _rows(self, number: int, view: int, start: int, shape: tuple[int, int], kind: np.dtype) -> Array:
        stride = self._stride(number, view, start, shape[0], shape[1] * kind.itemsize)
        return np.ndarray(shape, kind, self.views[view], start, (stride, kind.itemsize))

    def _stride(self, number: int, view: int, start: int, count: int, size: int) -> int:
        """The bytes from one element to the next, if `count` elements of `size` bytes fit in `view`."""
        stride = self.contents.buffer_views[view].byte_stride or size
        if stride < size:
            raise GambolError(f"accessors[{number}] has values of {size} bytes, but only {stride} from one to the next")
        end, length = start + stride * (count - 1) + size, len(self.views[view])
        if end > length:
            raise GambolError(f"accessors[{number}] needs {end:,} bytes, but bufferViews[{view}] has {length:,}")
        return stride
