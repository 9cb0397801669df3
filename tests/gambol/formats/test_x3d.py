"""Against `x3d`, the Web3D Consortium's own model of the format, whose classes refuse a bad field or value."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from command_line import succeeds
from made_takes import take_of, writhing
from scipy.spatial.transform import Rotation
from x3d import x3d as model

import puppets
from gambol import formats
from gambol.formats import hanim

WIDTHS = {"Vec3f": 3, "Color": 3, "Rotation": 4}


def numbers(text, width=1):
    return np.array(text.split(), float).reshape(-1, width)


def typed(text, kind):
    many, kind = kind[0] == "M", kind[2:]
    if kind in WIDTHS:
        values = [tuple(row) for row in numbers(text, WIDTHS[kind]).tolist()]
    elif kind == "String":
        values = [text]
    else:
        read = {"Int32": int, "Bool": {"true": True, "false": False}.get}.get(kind, float)
        values = [read(word) for word in text.split()]
    assert many or len(values) == 1
    return values if many else values[0]


def modelled(element, labels):
    """The element as an object of the model."""
    made = getattr(model, element.tag)()
    kinds = {name: kind() for name, _, kind, *_ in made.FIELD_DECLARATIONS()}
    for name, text in element.attrib.items():
        if name != "containerField":
            setattr(made, name, typed(text, kinds[name]))
    if "DEF" in element.attrib:
        assert labels.setdefault(element.get("DEF"), made) is made
    if "USE" in element.attrib:
        assert type(labels[element.get("USE")]) is type(made)
    if element.tag == "ROUTE":
        for end in ("from", "to"):
            fields = [name for name, *_ in labels[element.get(f"{end}Node")].FIELD_DECLARATIONS()]
            field = element.get(f"{end}Field")
            assert field.removeprefix("set_") in fields or field in (
                "fraction_changed",
                "set_fraction",
                "value_changed",
            )
    usual = {"Appearance": "appearance", "Material": "material", "IndexedFaceSet": "geometry", "Coordinate": "coord"}
    usual |= {"Normal": "normal", "head": "head", "Scene": "Scene"}
    for child in element:
        field, node = child.get("containerField", usual.get(child.tag, "children")), modelled(child, labels)
        before = getattr(made, field)
        setattr(made, field, [*before, node] if isinstance(before, list) else node)
    return made


def played(root, number=0):
    """Each joint's and site's place at every key, by the standard's rule: T · C · R · −C."""
    movers = {node.get("DEF"): node for node in root.iter() if node.tag.endswith("Interpolator")}
    routes = {(each.get("toNode"), each.get("toField")): each.get("fromNode") for each in root.iter("ROUTE")}
    places = {}

    def keys(node, field, still):
        mover = movers.get(routes.get((node.get("DEF"), f"set_{field}")))
        return numbers(still if mover is None else mover.get("keyValue"), len(still.split()))

    def visit(node, turn, shift):
        if node.tag == "HAnimJoint":
            centre, spin = numbers(node.get("center"), 3), keys(node, "rotation", "0 0 1 0")
            places[node.get("name")] = shift + turn.apply(centre + keys(node, "translation", "0 0 0"))
            turn = turn * Rotation.from_rotvec(spin[:, :3] * spin[:, 3:])
            shift = places[node.get("name")] - turn.apply(centre)
        if node.tag == "HAnimSite":
            places[node.get("name")] = shift + turn.apply(numbers(node.get("translation"), 3))
        for child in node:
            visit(child, turn, shift)

    figure = root.findall("Scene/HAnimHumanoid")[number]
    visit(figure.find("*[@containerField='skeleton']"), Rotation.identity(), 0)
    return {name: at * numbers(figure.get("scale", "1 1 1"), 3) for name, at in places.items()}


@pytest.mark.parametrize(("name", "scale"), [("human", 1), ("human", 100), ("dog", 1)])
def test_the_motion_comes_back(tmp_path, name, scale):
    pose, _ = writhing(puppets.load(name), 50)
    shifts = np.zeros((50, len(pose.puppet.joints), 3))
    shifts[:, pose.puppet.index("neck"), 1] = np.linspace(0, 0.1, 50)
    pose = replace(pose, shifts=shifts)
    formats.writer(".x3d")(take_of(pose, fps=25), tmp_path / "a.x3d", scale)
    root = ElementTree.parse(tmp_path / "a.x3d").getroot()
    places = played(root)
    found = np.stack([places[part.name] for part in hanim.parts(pose.puppet)], axis=1)
    assert np.abs(found - pose.positions).max() < 2e-5
    cycle = float(root.find("Scene/TimeSensor").get("cycleInterval"))
    assert numbers(root.find("Scene/PositionInterpolator").get("key"))[:, 0] * cycle == pytest.approx(
        np.arange(50) / 25
    )


def test_the_human_is_valid_with_the_names_of_the_standard(tmp_path, capsys):
    succeeds("export", "human", "--gait", "run", "--loop", "-o", tmp_path / "a.x3d")
    root = ElementTree.parse(tmp_path / "a.x3d").getroot()
    modelled(root, {})
    assert not capsys.readouterr().out  # some of its checks only print
    legal = {"Joint": model.HANIMJOINTNAMEVALUES, "Segment": model.HANIMSEGMENTNAMEVALUES}
    for tag, known in (legal | {"Site": model.HANIMFEATUREPOINTNAMEVALUES}).items():
        names = [node.get("name") for node in root.iter(f"HAnim{tag}") if "DEF" in node.attrib]
        assert names and set(names) <= set(known) and len(set(names)) == len(names)
        assert len(root.findall(f"Scene/HAnimHumanoid/HAnim{tag}[@USE]")) == len(names)
    way = "/".join(f"*[@name='{name}']" for name in ("humanoid_root", "sacroiliac", "l_hip", "l_knee", "l_talocrural"))
    assert root.find(f"Scene/HAnimHumanoid/{way}").get("center") == "0.088 0.075 0"

    held = np.zeros(len(numbers(root.find(".//*[@containerField='skinCoord']").get("point"), 3)))
    for joint in root.iterfind(".//*[@skinCoordIndex]"):
        held[numbers(joint.get("skinCoordIndex")).astype(int)] += numbers(joint.get("skinCoordWeight"))
    assert len(held) > 1000 and np.abs(held - 1).max() < 1e-5


def test_a_show_is_valid_and_its_names_stay_text(tmp_path):
    joints = ", ".join(f'{{ name = "{name}", parent = "r", at = [0, 2, 0] }}' for name in ("é", "è", "a.b", "a_b"))
    (tmp_path / "odd.toml").write_text(f'joint = [{{ name = "r", at = [0, 1, 0] }}, {joints}]', encoding="utf-8")
    name = '"/><Script url="x"/>&]]>'
    (tmp_path / "show.toml").write_text(
        f"actor = [{{ name = '{name}', puppet = 'dog' }}, {{ puppet = 'odd.toml', name = 'o' }}]"
    )
    succeeds("export", tmp_path / "show.toml", "--seconds", 0.1, "-o", tmp_path / "a.x3d")
    root = ElementTree.parse(tmp_path / "a.x3d").getroot()
    modelled(root, {})
    assert [(each.get("description"), each.get("skeletalConfiguration")) for each in root.iter("HAnimHumanoid")] == [
        (name, "CUSTOM"),
        ("o", "CUSTOM"),
    ]
    assert set(played(root, 1)) == {"r", "é", "è", "a.b", "a_b"} and root.find(".//Script") is None


def test_a_character_that_xml_forbids_is_replaced(tmp_path):
    formats.writer(".x3d")(
        replace(take_of(writhing(puppets.load("dog"), 1)[0]), actor="a\x01b"), tmp_path / "a.x3d", 1.0
    )
    assert ElementTree.parse(tmp_path / "a.x3d").find(".//HAnimHumanoid").get("description") == "a\ufffdb"


def test_the_model_does_refuse_a_bad_file():
    with pytest.raises(model.X3DTypeError):
        modelled(ElementTree.fromstring('<Shape><Appearance><Material diffuseColor="2 0 0"/></Appearance></Shape>'), {})


def test_the_human_claims_no_level_of_articulation(tmp_path):
    formats.writer(".x3d")(take_of(writhing(puppets.load("human"), 1)[0]), tmp_path / "a.x3d", 1.0)
    assert ElementTree.parse(tmp_path / "a.x3d").find("Scene/HAnimHumanoid").get("loa") == "-1"


def test_an_accent_stays_in_a_joints_name_in_either_form(tmp_path):
    dog = puppets.load("dog")
    joints = tuple(replace(joint, name=joint.name.replace("head", "te\u0302te")) for joint in dog.joints)
    formats.writer(".x3d")(take_of(writhing(replace(dog, joints=joints), 1)[0]), tmp_path / "a.x3d", 1.0)
    assert "tête" in {joint.get("name") for joint in ElementTree.parse(tmp_path / "a.x3d").iter("HAnimJoint")}
