"""`viewer.draw`, in a user's program that VPython's own server shows in Chromium."""

import json
import re
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from chromium import launched, tab, until
from own_vpython import program

import puppets
import viewer
from gambol.scene.ellipsoids import ellipsoids
from puppets.skin.fillets import drawn_blobs

# It runs each line that it is sent, and answers with `answer`, or with the error.
PROGRAM = """
import json, os, signal, sys, threading
import numpy as np
import gaits, puppets, viewer
assert "vpython" not in sys.modules
from puppets.pose import moved
from puppets.rotations import from_vector
from puppets.skin.fillets import drawn_blobs
horse = puppets.load("horse")
horse.rest._repr_html_()  # our own page is made before VPython is imported
from vpython import *
import vpython

def state():
    owners = [vpython, sys.modules["vpython.vpython"], ellipsoid, standardAttributes, baseObj, canvas]
    calls = [{name: value for name, value in vars(owner).items() if callable(value)} for owner in owners]
    views = [str((each.center, each.range, each.background, each.ambient, each.lights)) for each in (scene, second)]
    return calls, views, canvas.get_selected(), signal.getsignal(signal.SIGINT), dict(os.environ)

def wanted(*poses):
    rows = []
    for pose in poses:
        for blob in drawn_blobs(pose.puppet):
            turn, place = pose.rotations[blob.joint], pose.positions[blob.joint]
            axes = turn @ blob.rotation
            rows.append([*(place + turn @ blob.centre), *(axes * blob.radii @ axes.T).flat])
    return rows

mine, second = box(), canvas()
scene.select()
before = state()
for line in sys.stdin:
    answer = None
    try:
        exec(json.loads(line))
    except Exception as error:
        answer = f"{type(error).__name__}: {error}"
    print(json.dumps(answer), flush=True)
"""
READ = """(numbers) => numbers.map((number) => glowObjs[number]).map((each) => ({
  ...Object.fromEntries(["pos", "axis", "up", "size", "color"].map((k) => [k, [each[k].x, each[k].y, each[k].z]])),
  visible: !!each.visible, canvas: each.canvas.idx,
}))"""


class Student:
    def __init__(self, process, page):
        self.process, self.page = process, page

    def ask(self, code):
        print(json.dumps(code), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def do(self, code):
        assert self.ask(code) is None

    def value(self, expression):
        return self.ask(f"answer = {expression}")

    def seen(self, figure="figure"):
        """The page's own objects, once it has caught up."""
        for _ in range(2):  # the second mark is sent after all that came before the first
            number, mark = self.ask("mine.pos.x += 1; answer = mine.idx, mine.pos.x")
            until(
                self.page, lambda x, mark=mark: x == mark, lambda page, n=number: page.evaluate(f"glowObjs[{n}]?.pos.x")
            )
        rows = self.page.evaluate(READ, self.value(f"[each.idx for each in {figure}.objects]"))
        return {key: np.array([row[key] for row in rows]) for key in rows[0]}

    def check(self, poses="figure.pose"):
        seen, wanted = self.seen(), np.array(self.value(f"wanted({poses})"))
        x, y = (seen[key] / np.linalg.norm(seen[key], axis=1, keepdims=True) for key in ("axis", "up"))
        turns = np.stack([x, y, np.cross(x, y)], axis=-1)
        shapes = turns * seen["size"][:, None] / 2 @ turns.swapaxes(1, 2)
        assert np.abs(seen["pos"] - wanted[:, :3]).max() < 1e-9
        assert np.abs(shapes.reshape(-1, 9) - wanted[:, 3:]).max() < 1e-4
        # An ellipsoid looks the same the wrong way round, but not with a user's texture on it.
        held = self.value("[[each.axis.value, each.up.value] for each in figure.objects]")
        assert np.stack([seen["axis"], seen["up"]], axis=1).tolist() == held
        return turns


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    script = tmp_path_factory.mktemp("own") / "program.py"
    script.write_text(PROGRAM)
    with launched() as browser, program(browser, sys.executable, script) as running:
        yield Student(*running)


def test_every_blob_ends_where_the_pose_says_after_any_jump(student):
    student.do("figure = viewer.draw(horse)")
    at_rest = student.check()
    turns = [axis * (np.pi - short) for axis in np.eye(3) for short in (0, 2e-6)]
    for turn in [*turns, *np.random.default_rng(1).normal(0, 2, (2, 3))]:
        student.do(f"turn = from_vector(np.array({turn.tolist()})); figure.pose = moved(horse.rest, turn, (1, 2, 3))")
        assert np.abs(student.check() - student.value("turn.tolist()") @ at_rest).max() < 0.01
        student.do("figure.pose = horse.rest")
        assert np.array_equal(student.check(), at_rest)


def test_the_page_may_miss_any_number_of_poses(student):
    student.do("figure = viewer.draw(horse); nod = puppets.bendjoint(horse.rest, 'neck', (170, 180, 40), frames=90)")
    student.do("for pose in nod: figure.pose = pose")
    student.check("nod[-1]")


def test_what_is_attached_is_drawn_too_and_stays_when_it_is_detached(student):
    student.do("mare, man = puppets.Frame(horse), puppets.Frame('human'); figure = viewer.draw(mare)")
    student.do("man.attach(mare, 'saddle'); on = moved(horse.rest, np.eye(3), (0, 0, 5)); figure.pose = on")
    student.check("on, man.pose")
    assert student.value("man.pose.root[2]") > 4
    student.do("man.detach(); man.pose = man.pose.puppet.rest; mare.pose = horse.rest; figure.pose = mare")
    student.check("horse.rest, man.pose.puppet.rest")


def test_colour_visibility_and_a_second_canvas(student):
    dog = puppets.load("dog")
    student.do("figure = viewer.draw('dog', colour=color.cyan, canvas=second)")
    seen = student.seen()
    assert set(seen["canvas"]) == {student.value("second.idx")} and seen["visible"].all()
    assert np.allclose(seen["color"], [blob.colour or (0, 1, 1) for blob in drawn_blobs(dog)])
    student.do("figure.colour, figure.visible = 'Red', False")
    seen = student.seen()
    assert np.allclose(seen["color"], [blob.colour or (1, 0, 0) for blob in drawn_blobs(dog)])
    assert not seen["visible"].any()


def test_nothing_else_changes_even_while_our_own_page_is_served(student):
    start = "threading.Thread(target=viewer.show, args=[horse.rest], kwargs={'browser': False}).start()"
    student.do(f"figure = viewer.draw(horse); {start}")
    url = re.search(r"http://\S+/", student.process.stdout.readline())[0]
    with tab(student.page.context.browser, SimpleNamespace(url=url), pixels=False) as ours:
        student.do("figure.pose = moved(horse.rest, np.eye(3), (1, 0, 0))")
        student.check()
        assert ours.evaluate("glowObjs.length") > len(student.seen()["pos"])
        ours.keyboard.press("Escape")
    assert student.value("state() == before") is True
    assert student.value("{type(each) for each in figure.objects} == {ellipsoid}") is True


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("figure.pose = puppets.load('dog').rest", "is of horse, and that pose is of dog"),
        ("figure.pose = puppets.bendjoint(horse.rest, 'neck', 5, frames=3)", "or clip[-1], not Clip("),
        ("figure.pose = moved(horse.rest, np.eye(3), (np.nan, 0, 0))", "NaN"),
        ("figure.pos = vector(1, 0, 0)", "did you mean 'pose'"),
        ("figure.color = color.red", "did you mean 'colour'"),
        ("figure.colour = (255, 0, 0)", "from 0 to 1"),
        ("figure.visible = 'no'", "True or False"),
        ("viewer.draw(horse, canvas='scene')", "such as vpython.scene"),
        ("viewer.draw(horse, scene)", "the colour should be"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(student, code, cause):
    student.do("figure = globals().get('kept') or viewer.draw(horse); kept = figure; count = baseObj.objCnt")
    answer = student.ask(code)
    assert answer.startswith("GambolError") and cause in answer
    assert student.value("[figure.pose is horse.rest, baseObj.objCnt == count]") == [True, True]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [({"color": "red"}, "did you mean 'colour'"), ({"colour": "gren"}, "'green'"), ({"pose": 3}, "should be a Pose")],
)
def test_a_mistake_is_named_before_any_server_starts(keywords, cause):
    with pytest.raises(puppets.GambolError, match=cause):
        viewer.draw(**{"pose": "horse"} | keywords)


def test_a_lengthened_bone_draws_out_its_blobs_and_a_scale_enlarges_all():
    horse = puppets.load("horse")
    upper, lower = horse.legs[0].chain[1:3]
    shifts = np.zeros_like(horse.offsets)
    shifts[lower] = 0.2 * horse.offsets[lower]
    centres, radii, _ = ellipsoids(horse.rest)
    gains = ellipsoids(replace(horse.rest, shifts=shifts))[1] / radii
    on_bone = np.array([blob.joint == upper for blob in drawn_blobs(horse)])
    assert gains[on_bone].max() == pytest.approx(1.2, abs=0.01) and np.allclose(gains[~on_bone], 1)
    doubled = ellipsoids(replace(horse.rest, root=2 * horse.rest.root, scale=np.array(2.0)))
    assert np.allclose(doubled[0], 2 * centres) and np.allclose(doubled[1], 2 * radii)
