"""A model is seen in its own skin, in OpenGL and on the page."""

import io
from dataclasses import replace
from types import SimpleNamespace

import made_models
import numpy as np
import pytest
from chromium import launched, tab, until
from command_line import succeeds
from PIL import Image
from staging import actor, show

import puppets
from gambol.scene.draw_list import draw_list
from gambol.scene.look import Look
from gambol.scene.panes import looking
from gambol.screens.gl import detail
from gambol.stage.sources import open_source
from puppets.skin.textures import CLAMP, MIRROR, REPEAT, BorrowedSkin, Material

SIZE = (240, 135)


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    return made_models.fox(tmp_path_factory.mktemp("models") / "fox.glb")


def drawn(renderer, snapshot):
    middle = snapshot.actor(0).pose.root
    pane = looking(middle + np.array([2.5, 0, 0]), middle, [0, 1, 0], 30, (0, 0, *SIZE))
    renderer.begin(SIZE, (1, 1, 1))
    renderer.draw(draw_list(snapshot, Look(paper=(1, 1, 1)), pane.eye, pane.middle), [pane])
    renderer.finish()
    return renderer.read().astype(int)


def wearing(fox, **changes):
    """The fox at rest, with those changes to its mesh."""
    puppet = puppets.load(fox)
    return open_source(replace(puppet, model=BorrowedSkin(replace(puppet.model.mesh, **changes), "")).rest).at(0.0)


def png(*rows):
    Image.fromarray(np.uint8(rows)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def orange(seen):
    return (seen[..., 0] > seen[..., 1] + 40) & (seen[..., 1] > seen[..., 2] + 25)


def blue(seen):
    return seen[..., 2] > seen[..., :2].max(axis=-1) + 80


def dark(seen):
    return seen.max(axis=-1) < 70


def test_a_colour_dyes_the_coat_and_leaves_the_socks(renderer, fox):
    own, dyed = (drawn(renderer, open_source(fox, **flags).at(0.0)) for flags in ({}, {"colour": "blue"}))
    assert orange(own).sum() > 500 and dark(own).sum() > 20
    assert np.nonzero(dark(own))[0].mean() > np.nonzero(orange(own))[0].mean() + 15  # the picture is the right way up
    assert blue(dyed)[orange(own)].mean() > 0.85 and np.abs(dyed - own)[dark(own)].mean() < 10


def test_a_member_of_a_herd_looks_as_it_does_alone(renderer, fox, tmp_path):
    now = show(tmp_path, actor("h", fox.as_posix(), 'count = 1\nspeed = 1\nsize = 1.3\ncolour = "blue"')).at(0.4)
    many, one = (drawn(renderer, each) for each in (now, replace(now, figures=(now.actor(0),), herds=())))
    assert blue(many).sum() > 500 and (np.abs(many - one).max(axis=-1) > 70).sum() < 0.05 * blue(one).sum()


def test_far_off_it_keeps_its_shape_and_its_coat(fox):
    mesh = puppets.load(fox).model.mesh
    far = detail.simplified(mesh, 250)
    assert len(far.triangles) < 0.6 * len(mesh.triangles)
    assert np.ptp(far.vertices, axis=0) == pytest.approx(np.ptp(mesh.vertices, axis=0), rel=0.2)
    assert far.coat[far.vertices[:, 1] > 0.3].all() and far.coat[far.vertices[:, 1] < 0.1].mean() < 0.5


@pytest.mark.parametrize(
    ("wrap", "u", "is_blue"), [(REPEAT, 1.1, True), (MIRROR, 1.1, False), (MIRROR, 1.9, True), (CLAMP, 2.1, False)]
)
def test_past_its_edge_a_picture_repeats_mirrors_or_stops(renderer, fox, wrap, u, is_blue):
    material = Material(png([(0, 0, 255)] * 4 + [(255, 0, 0)] * 4), (wrap, wrap))
    uv = np.full_like(puppets.load(fox).model.mesh.uv, u)
    assert material.at(uv[:1])[0, 2] == is_blue
    now = wearing(fox, materials=(material,), uv=uv)
    now = replace(now, figures=(replace(now.figures[0], colour=now.figures[0].pose.puppet.model.mesh.main_colour),))
    assert (blue(drawn(renderer, now)).sum() > 500) == is_blue


def test_each_material_has_its_own_holes_and_sides(renderer, fox):
    mesh = puppets.load(fox).model.mesh
    (coat,), whole = mesh.materials, drawn(renderer, wearing(fox))
    clear = Material(png([(0, 0, 0, 0)]), cutoff=0.5)
    holed = drawn(renderer, wearing(fox, materials=(coat, clear), material=1 * (mesh.vertices[:, 1] < 0.2)))
    assert not dark(holed).any() and orange(holed).sum() > 0.8 * orange(whole).sum()
    a, b, c = mesh.vertices[mesh.triangles].swapaxes(0, 1)
    backs = mesh.triangles[np.cross(b - a, c - a)[:, 0] < -mesh.areas]
    materials = coat, replace(coat, is_double_sided=True)
    one, both = (orange(drawn(renderer, wearing(fox, triangles=backs, materials=(each,)))).sum() for each in materials)
    assert one < 50 and both > 500


def test_the_page_draws_its_picture_even_in_a_saved_lesson(fox, tmp_path):
    """Only the picture is blue, so no blob could be."""
    file, lesson = made_models.model(made_models.FOX), tmp_path / "fox.html"
    stripes = png([(0, 0, 255) if column % 8 < 2 else made_models.COAT for column in range(16)])
    file.json["images"][0]["bufferView"] = file.view(stripes)
    attributes = file.json["meshes"][0]["primitives"][0]["attributes"]
    attributes["TEXCOORD_0"] = file.array(puppets.load(fox).model.mesh.vertices[:, [2, 1]] * 2)
    file.save(tmp_path / "striped.glb")
    succeeds("export", f"{tmp_path / 'striped.glb'}:Nod", "-o", lesson, "--seconds", 0.1)
    with launched() as browser, tab(browser, SimpleNamespace(url=lesson.as_uri()), 700, 500) as page:
        until(page, lambda seen: (blue(seen) & (seen[..., 1] < 40)).sum() > 50)
