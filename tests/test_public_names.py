"""What `help()` tells a student: every public name has a docstring, and a quantity has its unit."""

import inspect
import re
from functools import cached_property

import pytest

import gaits
import puppets
import viewer
from gambol.screens.figure import DrawnFigure
from gambol.stage.show import Performer

UNIT = re.compile(r"metre|second|degree|kilogram|m/s|body weight|pixel", re.IGNORECASE)
# A call with one of these arguments, or a member of one of these names, is about a quantity.
QUANTITIES = {
    *("seconds", "time", "times", "ahead", "fps", "hz", "speed", "speeds", "asked_speed", "turn_rate", "forces"),
    *("angle", "angles", "degrees", "heading", "limits", "mass", "masses", "centre_of_mass", "hip_height"),
    *("x", "z", "place", "places", "position", "positions", "offset", "offsets", "length", "leg_length"),
}


def public():
    for module in (puppets, gaits, gaits.styles, viewer):
        for name in module.__all__:
            thing = getattr(module, name)
            if callable(thing) or inspect.ismodule(thing):  # a plain number cannot hold a docstring
                yield name, thing
            if inspect.isclass(thing):
                yield from members(thing)
    for returned in (DrawnFigure, Performer):  # by `viewer.draw` and `Show.add`
        yield returned.__name__, returned
        yield from members(returned)


def members(kind):
    for name in dir(kind):
        member = inspect.getattr_static(kind, name)
        if name[0] != "_" and (inspect.isfunction(member) or isinstance(member, property | cached_property)):
            yield f"{kind.__name__}.{name}", member


def docstring(name, thing):
    text = thing.__doc__ or ""
    return "" if text.startswith(f"{name}(") else text  # a dataclass makes one up from its fields


def test_every_public_name_has_a_docstring():
    assert [name for name, thing in public() if len(docstring(name, thing).split()) < 3] == []


def test_every_quantity_has_its_unit():
    def words(name, thing):
        arguments = inspect.signature(thing).parameters if inspect.isfunction(thing) else ()
        return {name.rpartition(".")[2], *arguments}

    about = {name: docstring(name, thing) for name, thing in public() if words(name, thing) & QUANTITIES}
    assert len(about) > 30
    assert [name for name, text in about.items() if not UNIT.search(text)] == []


@pytest.mark.parametrize("module", [puppets, gaits, viewer], ids=lambda module: module.__name__)
def test_the_manual_names_every_public_call(module, pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "python.md").read_text("utf-8")
    assert [name for name in module.__all__ if not re.search(rf"[`.]{name}\b", manual)] == []
