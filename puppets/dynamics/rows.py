"""The problem's terms as rows: each is linear in a few features of one node, and is to be zero or not negative."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from puppets.rotations import Array


class Feature(IntEnum):
    COORDINATE = 0  # a free coordinate
    MARKER = 1  # where a point of the body is
    WRENCH = 2  # the world's force in body weights, then its moment in those times sizes
    CHANGE = 3  # from the node to the next: of that force, and of its moment about the centre of mass


WIDTHS = (1, 3, 6, 6)


@dataclass(frozen=True, eq=False)
class Rows:
    """Each row's value is `matrix` @ features − `offsets`, in units of its give.

    A row's give is its tolerance: a miss of one give costs ½.
    """

    matrix: sparse.csr_array
    squares: sparse.csr_array  # from weights on the rows to each feature's block of their Hessian
    offsets: Array
    at_least: Array  # bool: an inequality
    rules: Array  # what a row enforces; "" for one that is only a cost
    nodes: Array


class RowBuilder:
    def __init__(self, nodes: int, coordinates: int, markers: int) -> None:
        self._slots = (coordinates, markers, 1, 1)
        sizes = nodes * np.array(self._slots)
        self._starts = np.cumsum([0, *(sizes * WIDTHS)])
        self._square_starts = np.cumsum([0, *(sizes * np.square(WIDTHS))])
        self._entries: list[list[Array]] = []

    def add(
        self,
        feature: Feature,
        node: ArrayLike,
        factors: ArrayLike,
        offset: ArrayLike,
        give: ArrayLike,
        rule: str = "",
        slot: ArrayLike = 0,
        at_least: bool = False,
    ) -> None:
        """Rows `factors` (..., width) · feature − `offset`. All the arguments broadcast."""
        factors, width = np.asarray(factors, float), WIDTHS[feature]
        shape = np.broadcast_shapes(factors.shape[:-1], *map(np.shape, (node, offset, give, slot)))
        node, offset, give, slot = (np.broadcast_to(each, shape).ravel() for each in (node, offset, give, slot))
        scaled = np.broadcast_to(factors, (*shape, width)).reshape(-1, width) / give[:, None]
        block = (node * self._slots[feature] + slot).astype(int)[:, None]
        self._entries.append(
            [
                scaled.ravel(),
                (self._starts[feature] + block * width + np.arange(width)).ravel(),
                (scaled[:, :, None] * scaled[:, None, :]).ravel(),
                (self._square_starts[feature] + block * width**2 + np.arange(width**2)).ravel(),
                np.full(len(node), width),
                offset / give,
                np.full(len(node), at_least),
                np.full(len(node), rule),
                node.astype(int),
            ]
        )

    def build(self) -> Rows:
        values, columns, squares, places, widths, *rest = map(np.concatenate, zip(*self._entries, strict=True))

        def matrix(entries: Array, where: Array, lengths: Array, size: int) -> sparse.csr_array:
            made = sparse.csr_array((entries, where, np.append(0, lengths.cumsum())), (len(lengths), size))
            made.eliminate_zeros()
            return made

        return Rows(
            matrix(values, columns, widths, self._starts[-1]),
            matrix(squares, places, widths**2, self._square_starts[-1]),
            *rest,
        )
