"""What `Walker.sample` gives at many moments, in a tenth of the time.

Posing one row costs nearly as much as posing fifty, so a reel keeps the walker's states and poses them together.
That goes behind the walker's back, so every so often it is asked as well, and the two must agree.
"""

from dataclasses import fields, replace

import numpy as np

import gaits
from gaits.plan import advanced
from gaits.pose import sample
from gaits.state import State
from puppets.pose import join

ROWS = 1000  # posed at once
CHECKED_EVERY = 37  # frames
FIGURES = ("contacts", "gait", "lead", "speed", "hz", "length", "phase", "heading", "rise", "fold")


class Reel:
    def __init__(self, walker):
        self.walker, self.count, self.frames = walker, len(walker.size), 0
        self._kind, self._states, self._checks, self._samples = None, [], {}, []

    def take(self, ahead=0.0):
        """One more frame: `walker.sample(ahead)`."""
        walker = self.walker
        self.frames += 1
        if not self._is_plain:
            self._develop()
            self._samples.append(walker.sample(ahead))
            return
        now = walker._at(ahead)
        state, sways = advanced(now.state, now.rates, now.seconds), [each.sway(now.seconds) for each in now.springs]
        state.sway, state.lifts = sum(sways) if sways else None, now.lifts
        kind = now.table, state.sway is None, state.lifts is None
        if kind != self._kind or len(self._states) * self.count >= ROWS:
            self._develop()
        if self.frames % CHECKED_EVERY == 1:
            self._checks[len(self._states)] = walker.sample(ahead)
        self._kind = kind
        self._states.append({name: None if each is None else each.copy() for name, each in vars(state).items()})

    def poses(self):
        """(frame, actor)"""
        self._develop()
        return join([each.pose for each in self._samples]).pick(
            np.arange(self.frames * self.count).reshape(-1, self.count)
        )

    def tracks(self):
        """Each actor's sample, with a row for each frame."""
        poses = self.poses()
        figures = {name: np.concatenate([getattr(each, name) for each in self._samples]) for name in FIGURES}

        def track(actor):
            own = {name: values[actor :: self.count] for name, values in figures.items()}
            words = {name: own[name].tolist() for name in ("gait", "lead")}
            return gaits.Sample(poses.pick((slice(None), actor)), **own | words, find_forces=None)

        return [track(actor) for actor in range(self.count)]

    @property
    def _is_plain(self):
        """Whether its pose comes from its state and from a table that is the same for every row."""
        walker = self.walker
        if walker._planner is None or not walker._is_settled or walker._single is not None or (walker.size != 1).any():
            return False
        return self.count == 1 or not (walker._planner.table.bound_style or walker._planner.table.limps)

    def _develop(self):
        if not self._states:
            return
        columns = {each.name: [state[each.name] for state in self._states] for each in fields(State)}
        state = State(**{name: _joined(parts) for name, parts in columns.items()})
        found = sample(replace(self._kind[0], fading=np.zeros(len(state.speed))), state)
        for frame, wanted in self._checks.items():
            rows = slice(frame * self.count, (frame + 1) * self.count)
            assert np.abs(found.pose.pick(rows).positions - wanted.pose.positions).max() < 1e-7
            assert found.gait[rows] == wanted.gait and (found.contacts[rows] == wanted.contacts).all()
        self._samples.append(replace(found, find_forces=None))
        self._states, self._checks = [], {}


def _joined(parts):
    return None if parts[0] is None else np.asfortranarray(np.concatenate(parts))
