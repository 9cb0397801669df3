"""Playing a source: time, keys and the camera. A screen passes on its input and draws what it is given.

while player.running:
    player.press("space")                      # and release, stick, camera.orbit, camera.zoom
    player.advance(seconds_since_last_frame)
    draw(player.draw_list(look), player.view, player.readout())
    for action in player.take_actions(): ...   # those that only this screen knows, such as "mute"
"""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import accumulate
from typing import Any

from gambol.model.commands import Command
from gambol.model.snapshot import ActorState, Snapshot, Source
from gambol.scene import framing, keys
from gambol.scene.camera import MODES, Camera, lane_of, suits_true_size
from gambol.scene.draw_list import DrawList, draw_list
from gambol.scene.fit import View
from gambol.scene.history import History
from gambol.scene.keys import KeyAction
from gambol.scene.look import Look
from gambol.scene.readout import Readout, read
from gambol.screens import actor_orders
from gambol.screens.menu import Menu
from gambol.screens.opening import Opening
from gambol.stage.reloading import Reloading
from puppets import GambolError

FRAME = 1 / 60  # seconds that one frame on or back moves
LONGEST_FRAME = 0.1  # seconds; if a frame takes longer, the show slows down rather than fall ever further behind
RATES = (1.0, 0.5, 0.25, 0.1)
TAP_SECONDS, TAP_DEGREES = 0.15, 10.0  # a steering key that is let go this soon turns this far
NOTCHES_A_SECOND = 4.0  # with the stick fully forward
NOTICE_SECONDS = 4.0
LATEST_KEPT = 20.0  # seconds; a reload comes back to a paused moment up to this far in


class Player:
    """A source being watched. `screen` says which keys work. With its `opening`, riders can come and go."""

    def __init__(self, source: Source, screen: str = keys.PAGE, opening: Opening | None = None) -> None:
        self.source, self.screen = source, screen
        self.running, self.paused = True, False
        self.rate = 1.0  # seconds of the show in each real second
        self.selected = 0  # the actor that the keys, the camera and the readout attend to
        self.help = self.skeleton = self.forces = self.sides = False
        self.asked_speed: float | None = None  # m/s, while the last order of pace was for a speed
        self.notice = ""
        self.menu = Menu(source, opening)
        self.snapshot = source.at(0.0)
        self.camera = Camera(true_size=suits_true_size(self.snapshot))
        self.prints = screen != keys.PAGE and not self.snapshot.setting.paved
        self.support = bool(self.snapshot.lanes)
        self.history = History(self.snapshot)
        self.camera.update(self.snapshot, 0.0)
        self._notice_left = 0.0
        self._jump_left = 0.0  # seconds for which it is still said that a jump is being prepared
        self._held: dict[str, tuple[KeyAction, float]] = {}  # with the show's time when each key went down
        self._stick = (0.0, 0.0)
        self._steering = 0.0
        self._for_screen: list[KeyAction] = []

    @property
    def figure(self) -> ActorState:
        """The selected actor now."""
        return self.snapshot.actor(self.selected)

    @property
    def lane(self) -> Snapshot:
        """The selected actor's lane now."""
        return self.snapshot.split()[self.snapshot.lane_of(self.figure.name)]

    @property
    def walkers(self) -> list[ActorState]:
        """In each lane, whoever an order of pace would go to, if it takes one. The selected lane's is the actor's."""
        own, lanes = self.lane, self.snapshot.split()
        leaders = [framing.carrier(lane, self.figure if lane is own else lane.actor(0)) for lane in lanes]
        return [each for each in leaders if each.takes_orders]

    @property
    def settings(self) -> dict[str, Any]:
        """Those that the selected actor can be told now, with their present values."""
        mover, opening = framing.carrier(self.snapshot, self.figure), self.menu.opening
        takes_rider = mover.settings and mover.pose.puppet.seats and opening and opening.are_puppets
        return {**mover.settings, **({"rider": len(self.lane.figures) > 1} if takes_rider else {})}

    @property
    def actions(self) -> dict[str, KeyAction]:
        """Each key that works now, with what it asks for."""
        return keys.actions(self.screen, self.snapshot.keys)

    @property
    def busy(self) -> str:
        """What the viewer is waiting for, if anything."""
        if self.menu.busy:
            return self.menu.busy
        if isinstance(self.source, Reloading) and self.source.busy:
            return "Reloading…"
        return "Finding the stride for a jump…" if self._jump_left > 0 else ""

    @property
    def view(self) -> View:
        """Of the selected actor, alone in a plain picture."""
        return self.camera.view()

    def draw_list(self, look: Look, lane: int = 0, view: View | None = None) -> DrawList:
        """What to draw of one lane: the screen's own `look`, changed by the viewer's switches."""
        view, (own, actor) = view or self.camera.view(lane), lane_of(self.snapshot, self.selected)
        forces = self.forces or look.forces
        body = "skeleton" if self.skeleton or forces else look.body  # flesh would hide the arrows
        look = replace(look, body=body, sides=self.sides, prints=self.prints, forces=forces, support=self.support)
        look = replace(look, headless=view.inside)
        named = None if lane != own or (forces and not self.skeleton) else actor
        return draw_list(self.snapshot.split()[lane], look, view.eye, view.target, named)

    def readout(self) -> Readout:
        """What to write over the scene."""
        status = ["Paused"] * self.paused + [f"Slow motion ×{self.rate:g}"] * (self.rate < 1)
        return replace(
            read(self.snapshot, self.selected, self.source.title),
            status=" · ".join(status),
            notice=self.notice,
            caption=self.snapshot.caption,
            busy=self.busy,
            hint=f"{self.camera.mode} camera · h for help",
            help=keys.rows(self.screen, self.snapshot.keys) if self.help else (),
        )

    def advance(self, elapsed: float) -> None:
        """Bring `snapshot` and `view` on by `elapsed` real seconds."""
        self._notice_left -= elapsed
        self._jump_left = 0.0 if self.figure.gait == "jump" else self._jump_left - elapsed
        if self._notice_left <= 0:
            self.notice = ""
        self._take_from_menu()
        if isinstance(self.source, Reloading):
            self._follow(self.source)
        elapsed = min(max(elapsed, 0.0), LONGEST_FRAME)
        if not self.paused:
            if self._stick[1]:
                self.order(Command(self.figure.name, faster=self._stick[1] * NOTCHES_A_SECOND * elapsed))
            self.go_to(self.snapshot.time + elapsed * self.rate)
        self.running &= not self.snapshot.is_over
        self.camera.update(self.snapshot, elapsed, selected=self.selected)

    def press(self, key: str, repeat: bool = False) -> None:
        """A key went down; `repeat` if the keyboard only repeats it. A key that is not in the table does nothing."""
        action = self.actions.get(key)
        if action is None or (repeat and not action.repeats):
            return
        if action.held:
            self._held.setdefault(key, (action, self.history.end))
            self._steer()
        else:
            self.act(action)

    def release(self, key: str) -> None:
        if key not in self._held:
            return
        action, since = self._held.pop(key)
        accepted = self._steer()
        if accepted and action.name == "steer" and self.history.end - since < TAP_SECONDS * self.rate:
            self.order(Command(self.figure.name, turn=action.value * TAP_DEGREES))

    def release_all(self) -> None:
        """The screen lost the keyboard, and will not hear of keys that come up."""
        self._held.clear()
        self._steer()

    def holding(self, name: str) -> float:
        """From -1 to 1: how the keys that are down push the held action `name`, such as "eye_up"."""
        return sum(action.value for action, _ in self._held.values() if action.name == name)

    def stick(self, left: float, forward: float) -> None:
        """Where a gamepad's stick is now, each from -1 to 1 and with its dead zone taken out."""
        self._stick = (left, forward)
        self._steer()

    def take_actions(self) -> list[KeyAction]:
        """The actions asked for since the last call that only the screen can carry out."""
        taken, self._for_screen = self._for_screen, []
        return taken

    def say(self, line: str) -> None:
        """Show `line` for a few seconds."""
        self.notice, self._notice_left, self._jump_left = line, NOTICE_SECONDS, 0.0

    def await_jump(self) -> None:
        """Say that a jump is being prepared, until it begins."""
        self._jump_left = NOTICE_SECONDS

    def order(self, command: Command) -> bool:
        """Give the user's order. If it is refused, the notice says why."""
        try:
            self.source.send(replace(command, by_user=True))
        except GambolError as error:
            self.say(str(error))
            return False
        if (command.speed, command.gait, command.gait_number, command.faster) != (None,) * 4:
            self.asked_speed = command.speed
        self.go_to(self.history.end)  # the past cannot be changed, so show where the order takes effect
        return True

    def act(self, action: KeyAction) -> None:
        """Do what a key or a button asks for. It may come from a page, so one that makes no sense does nothing."""
        name, value = action.name, action.value
        if isinstance(value, float) and not math.isfinite(value):
            return
        is_done = (
            self._act_on_time(name, value) or actor_orders.act(self, name, value) or self._act_on_view(name, value)
        )
        if not is_done and action in keys.actions(self.screen).values() and not action.held:
            self._for_screen.append(action)

    def _act_on_time(self, name: str, value: object) -> bool:
        """This and the next return whether the action was one of their own."""
        match name, value:
            case "pause", _:
                self.paused = not self.paused
            case "frame", 1 | -1:
                self.paused = True
                self.go_to(self.snapshot.time + (FRAME if value == 1 else -FRAME))
            case "scrub", int(time) | float(time):
                self.paused = True
                self.go_to(min(max(time, self.history.start), self.history.end))
            case "rate", int(rate) | float(rate) if rate in RATES:
                self.rate = float(rate)
            case "slow", 1 | -1:
                self.rate = RATES[min(max(RATES.index(self.rate) + (1 if value == 1 else -1), 0), len(RATES) - 1)]
            case "restart", _:
                self._restart()
            case "open", list(names):
                try:
                    self.menu.open(names)
                except GambolError as error:
                    self.say(str(error))
            case "quit", _ if self.help:
                self.help = False
            case "quit", _:
                self.running = False
            case _:
                return False
        return True

    def _act_on_view(self, name: str, value: object) -> bool:
        match name, value:
            case "actor", _:
                self.select(self.selected + 1)
            case "herd", _:
                starts = accumulate([*[1] * len(self.snapshot.figures), *map(len, self.snapshot.herds)])
                self.select(next(start for start in starts if start > self.selected))
            case "lane", int(number) | float(number) if number in range(len(self.snapshot.split())):
                names = self.snapshot.split()[int(number)].names
                if self.figure.name not in names:
                    self.select(self.snapshot.names.index(names[0]))
            case "camera", 0:
                self.camera.next()
            case "camera", str(mode) if mode in MODES:
                self.camera.choose(mode)
            case "size", 0 | "true" | "equal":
                self.camera.true_size = value == "true" if value else not self.camera.true_size
            case "help" | "skeleton" | "forces" | "prints" | "sides" | "support", _:
                setattr(self, name, not getattr(self, name))
            case _:
                return False
        return True

    def select(self, number: int) -> None:
        """Attend to that actor, counted round from the first."""
        self._stick = (0.0, 0.0)
        self.release_all()
        self.selected, self.asked_speed = number % len(self.snapshot.names), None
        if self.snapshot.herds:  # an order for nothing, which lets a member that was taken over rejoin its herd
            self.source.send(Command(self.figure.name, steer=0, by_user=True))

    def _restart(self) -> None:
        self.source.restart()
        self.paused, self.rate = False, 1.0
        self._begin()

    def _take_from_menu(self) -> None:
        """Play what the menu has opened, once it is ready."""
        try:
            source = self.menu.ready()
        except GambolError as error:
            return self.say(str(error))
        if source is None:
            return
        before, lane = self.snapshot, self.snapshot.lane_of(self.figure.name)
        self.source, self.selected, self.paused = source, 0, False
        self._begin()
        if self.menu.is_recast:
            actor_orders.go_on_as(self, before, lane)
        else:
            self.rate = 1.0
            self.support, self.camera.true_size = bool(self.snapshot.lanes), suits_true_size(self.snapshot)

    def _begin(self) -> None:
        self.snapshot = self.source.at(0.0)
        self.history = History(self.snapshot)
        self.notice, self.asked_speed, self._steering, self._jump_left = "", None, 0.0, 0.0
        self._held.clear()
        self.camera.cut()

    def _follow(self, source: Reloading) -> None:
        """Take up a file that was saved. Its fault stays on the screen until it is mended."""
        name, moment = self.figure.name, self.snapshot.time
        if source.refresh():
            self._begin()
            names = self.snapshot.names
            self.selected = names.index(name) if name in names else 0
            if self.paused and moment <= LATEST_KEPT:
                self.go_to(moment)
        elif source.fault and not source.busy and self._notice_left <= 0:
            self.notice = source.fault

    def go_to(self, time: float) -> None:
        """Show that moment: from the history, or else by playing on."""
        if time > self.history.end + 1e-9:
            before, self.snapshot = self.snapshot, self.source.at(time)
            if self.snapshot.notice not in ("", before.notice):
                self.say(self.snapshot.notice)
            self.history.add(self.snapshot)
        else:
            self.snapshot = self.history.at(time)

    def _steer(self) -> bool:
        steering = min(max(self.holding("steer") + self._stick[0], -1.0), 1.0)
        if steering == self._steering:
            return True
        self._steering = steering
        return self.order(Command(self.figure.name, steer=steering))
