"""The page's own sums, which turn a picture into shapes and views, against those of Python."""

from dataclasses import replace

import numpy as np
import pytest
from chromium import launched, pause, tab
from viewing import viewer

import gaits
import puppets
from gambol.scene import rods
from gambol.scene.look import Look
from gambol.screens.page import bodies, bridge, shapes, wire
from gambol.screens.page.scene import PageScene, Progress
from gambol.screens.player import Player
from gambol.stage.sources import open_source
from puppets.skin.fillets import drawn_blobs
from puppets.solids import solids

ZERO = np.zeros(3)
FREE = {"x": 30, "y": 90, "width": 800, "height": 450}
VIEWS = f"""new camera.Camera({{ hand }}).views({{ lanes, view }}, {FREE}, {{ width: 900, height: 600 }}, 0,
    (lane, x, z) => arena.heightAt(lane, stock.parts[lane.floor.part], x, z))"""


@pytest.fixture(scope="module")
def run():
    """The value of an expression of the page's modules and of the data given."""
    with launched() as browser, viewer("dog") as running, tab(browser, running, 300, 300, pixels=False) as page:
        pause(page)

        def evaluate(expression, **data):
            modules = ["picture", "bodies", "shapes", "camera", "callouts", "arena"]
            script = f"""async (text) => {{
                const [{", ".join(modules)}] = await Promise.all({modules}.map((name) => import(`./${{name}}.js`)));
                const {{ {", ".join(data)} }} = picture.parse(text);
                return {expression};
            }}"""
            return page.evaluate(script, wire.dumps(data))

        yield evaluate


def picture_of(player):
    return PageScene(bridge.Canvas()).picture(player, Progress())


def posed(run, pose):
    part = bodies.blobs_at_rest(pose.puppet)
    body = bodies.PosedBlobs("", part, pose, np.zeros((1, 3))).entry(ZERO)
    made = run("bodies.blobs(body, part, [0, 0, 0], {})", body=body, part=part.data)
    return (np.array([shape[name] for shape in made]) for name in ("middle", "halves"))


def test_blobs_lie_as_their_joints_carry_them(run):
    pose = open_source("horse", speed=6).at(0.4).figures[0].pose
    middles, halves = posed(run, pose)
    for blob, middle, own in zip(drawn_blobs(pose.puppet), middles, halves, strict=True):
        turn = pose.rotations[blob.joint]
        assert middle == pytest.approx(pose.positions[blob.joint] + turn @ blob.centre, abs=1e-4)
        assert pytest.approx(turn @ blob.rotation * blob.radii, abs=1e-4) == own.T


def test_a_stretched_legs_blobs_grow_with_it(run, tmp_path):
    human, style = puppets.load("human"), tmp_path / "tall.toml"
    style.write_text("stretch = true\nbob.centre = 40\n")
    pose = gaits.steady(human, [0.2], style=str(style)).pose.pick(0)
    (middles, halves), (short_middles, short_halves) = posed(run, pose), posed(run, replace(pose, shifts=None))
    thigh = [row for row, blob in enumerate(human.blobs) if blob.joint == human.index("left_hip")]
    sizes = np.linalg.norm(halves[thigh], axis=2) / np.linalg.norm(short_halves[thigh], axis=2)
    gain = np.linalg.norm(pose.position("left_knee") - pose.position("left_hip")) / 0.425
    assert gain > 1.3 and np.allclose(sizes.max(axis=1), gain, atol=0.01)
    assert ((middles - short_middles)[thigh, 1] < -0.03).all()


def test_the_page_wears_the_saddle_and_bridle_of_the_draw_list(run):
    player = Player(open_source("horsewalk"))
    picture = picture_of(player)
    (lane,) = picture["lanes"]
    script = "((mesh) => Array.from({ length: mesh.count }, (_, row) => mesh.vertex(row).place))"
    data = {"body": lane["bodies"][0], "part": picture["stock"]["parts"][lane["bodies"][0]["tack"]]}
    worn = np.array(run(f"{script}(bodies.tack(body, part, {lane['origin']}))", **data))
    horse = player.draw_list(Look("blobs")).bodies[0]
    assert len(worn) == len(horse.harness.vertices) > 0
    assert solids(horse.figure.pose).distance(worn).max() < 0.13  # the cantle stands highest
    assert np.linalg.norm(worn - horse.figure.pose.position("muzzle"), axis=1).min() < 0.2


def test_rods_make_an_arrow_and_a_ball(run):
    foot, neck, tip = np.array([[1.0, 0, 0], [1, 2, 0], [1, 2.5, 0]])
    red = (1, 0, 0)
    parts = rods.rods(foot, neck, 0.1, red), rods.rods(neck, tip, 0.2, red, 0), rods.rods(foot, foot, 0.3, red)
    made = run("shapes.rods(rows, [0, 0, 0])", rows=wire.floats(shapes.of_rods(np.concatenate(parts), ZERO)))
    assert [shape["kind"] for shape in made] == ["cylinder", "cone", "ellipsoid"]
    assert made[0]["halves"][2] == pytest.approx([0, 1, 0])
    assert made[1]["middle"] == pytest.approx([1, 2.25, 0])
    assert np.linalg.norm(made[2]["halves"], axis=1) == pytest.approx([0.3] * 3)


@pytest.mark.parametrize("true_size", [True, False])
@pytest.mark.parametrize("mode", ["follow", "side", "front", "top", "rider"])
def test_one_subject_is_fitted_as_in_the_window(run, mode, true_size):
    player = Player(open_source("horsewalk"))
    player.camera.mode, player.camera.true_size = mode, true_size
    player.camera.cut()
    player.advance(0)
    picture = picture_of(player)
    (view,), ((_, wanted),) = run(VIEWS, hand=[0, 0, 0], **picture), player.camera.views(tuple(FREE.values()))
    assert np.add(view["eye"], picture["lanes"][0]["origin"]) == pytest.approx(wanted.eye, abs=0.01)
    assert np.add(view["target"], picture["lanes"][0]["origin"]) == pytest.approx(wanted.target, abs=0.01)
    assert view["inside"] == wanted.inside


def test_no_hill_hides_the_subject_from_any_side(run, tmp_path):
    (tmp_path / "show.toml").write_text('ground = "hills"\n[[actor]]\nname = "dog"\npuppet = "dog"')
    player = Player(open_source(str(tmp_path / "show.toml")))
    picture, ground = picture_of(player), player.snapshot.ground
    script = f"[...Array(24).keys()].map((step) => [15 * step, -11, 1.5]).map((hand) => {VIEWS}[0])"
    views = run(script, **picture)
    eyes, targets = (
        np.array([view[name] for view in views]) + picture["lanes"][0]["origin"] for name in ("eye", "target")
    )
    x, y, z = np.linspace(targets, eyes, 40).T
    assert (y > ground.height(x, z)).all() and np.ptp(eyes[:, 1]) > 0.5


def test_the_joints_nearer_to_this_pages_camera_are_named_where_they_are(run):
    player = Player(open_source("horse"))
    player.skeleton = True

    def named(around):
        columns = run(f"callouts.columns(lanes[0].labels, {VIEWS}[0])", hand=[around, 0, 0], **picture_of(player))
        return {name["text"]: name["at"] for column in columns for name in column["names"]}

    right, left = named(0), named(124)
    assert "left_hock" not in right and "right_hock" not in left
    assert 30 < right["right_hock"][0] < 430 < right["head"][0] < 830
    assert 90 < right["head"][1] < right["right_hock"][1] < 540
    assert left["head"][0] < 430 < left["left_hock"][0]


def test_a_tree_is_hidden_only_while_it_is_in_the_way(run):
    player = Player(open_source("herd", count=1))
    x, z = next(each for each in player.snapshot.setting.obstacles if each.kind == "tree").at
    target, picture = np.array([x + 6, player.snapshot.ground.height(x, z), z]), picture_of(player)
    part = picture["stock"]["parts"][picture["lanes"][0]["props"]]

    def shown(side):
        view = {"eye": (target + np.array([12 * side, 11, 0])).tolist(), "target": target.tolist()}
        return run("shapes.props(part, [0, 0, 0], view).length", part=part, view=view)

    assert shown(-1) < shown(1)


def test_a_lane_between_two_pictures_is_the_moment_between(run):
    player, lanes = Player(open_source("horse", speed=4)), []
    for _ in range(3):
        player.advance(1 / 120)
        lanes += picture_of(player)["lanes"]
    script = "((lane) => [lane.origin, Array.from(lane.bodies[0].places)])"
    origin, places = run(f"{script}(picture.moved(picture.blend(a, b, 0.5), [0, 0, 7]))", a=lanes[0], b=lanes[2])
    assert origin == pytest.approx(np.add(lanes[1]["origin"], [0, 0, 7]), abs=1e-3)
    assert places == pytest.approx(lanes[1]["bodies"][0]["places"], abs=0.01)
