"""Who is near whom, from k-d trees, so that the work grows with the count and not with its square."""

from __future__ import annotations

import numpy as np

from gambol.stage.steering.traffic import Paths, Traffic
from puppets.rotations import Array

NEAR, COMING, LARGE = 7, 5, 3  # how many of each kind an animal attends to
SOON, LATER = 1, 5  # of `traffic.TIMES`
FEW = 16  # up to so many places, comparing with all is quicker than a tree


def _points(places: Array) -> Array:
    return np.ascontiguousarray(places, complex).view(float).reshape(-1, 2)


class Index:
    """Places as z + ix."""

    def __init__(self, places: Array) -> None:
        self._places = places
        self._tree = None
        if len(places) > FEW:
            from scipy.spatial import KDTree  # slow to import

            self._tree = KDTree(_points(places), balanced_tree=False, compact_nodes=False)

    def nearest(self, to: Array, count: int) -> Array:
        """(count or all that there are, to): their numbers, the nearest first."""
        count = min(count, len(self._places))
        if self._tree is None:
            return np.abs(self._places[:, None] - to).argsort(axis=0, kind="stable")[:count]
        return self._tree.query(_points(to), count)[1].reshape(len(to), count).T


class Neighbours:
    """The first `members` rows of the traffic are of herds, and the last `posts` of fences.

    Those between are single actors and round obstacles. They are few, and so large that it is their edges that count.
    """

    def __init__(self, traffic: Traffic, members: int, posts: int) -> None:
        self._traffic, self._members = traffic, members
        self._first_post = len(traffic.place) - posts
        self._posts = Index(traffic.place[self._first_post :])

    def survey(self, paths: Paths) -> None:
        """Take everyone's `paths`, for the calls of `find` that follow."""
        self.paths, self._foreseen = paths, self._traffic.place + paths.places[[SOON, LATER]]
        self._soon, self._later = (Index(places[: self._members]) for places in self._foreseen)

    def find(self, who: Array) -> tuple[Array, Array]:
        """Rows (n, who): the members nearest to each, and all whom it might run into. Its own row fills any gap."""
        traffic, members, paths, (soon, later) = self._traffic, self._members, self.paths, self._foreseen
        near = self._soon.nearest(soon[who], NEAR + 1)
        found = [near, self._later.nearest(later[who], COMING + 1)]
        if self._first_post < len(soon):
            # The post nearest to each stretch of its path, and to where it would be if it went straight on.
            path, ahead = traffic.place[who] + paths.places[:, who], traffic.velocity[who] * [[0.5], [1.0], [1.6]]
            spots = np.concatenate([path[:-1], traffic.place[who] + ahead])
            found.append(self._first_post + self._posts.nearest(spots.ravel(), 1).reshape(spots.shape))
        large = slice(members, self._first_post)
        start, span = (soon[large, None] - soon[who]), (later[large] - soon[large])[:, None] - (later[who] - soon[who])
        share = np.clip(-(start * span.conj()).real / (np.abs(span) ** 2 + 1e-9), 0, 1.4)
        gaps = np.abs(start + share * span) - traffic.length[large, None]
        gaps[(np.arange(members, self._first_post)[:, None] == who) | ~traffic.solid[large, None]] = np.inf
        found.append(members + gaps.argsort(axis=0)[:LARGE])
        rows = np.sort(np.concatenate(found), axis=0)
        rows[1:] = np.where(rows[1:] == rows[:-1], who, rows[1:])
        return near, np.where(traffic.solid[rows], rows, who)
