"""A built wheel is the whole product."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("gambol", "gaits", "puppets")
LAUNCH = """
from importlib.metadata import entry_points
entry_points(group="console_scripts")["gambol"].load()()
"""


def files(folder):
    found = (path for package in PACKAGES for path in (folder / package).rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in found if "__pycache__" not in path.parts and path.name[0] != "."}


def test_it_holds_every_file_of_the_packages_and_no_tests(installed):
    assert files(installed.site) == files(ROOT)
    assert {".py", ".toml", ".glsl", ".js", ".css"} <= {path.suffix for path in files(installed.site)}
    names = {path.name for path in installed.site.iterdir() if path.suffix not in (".dist-info", ".pth")}
    assert names - {"__pycache__", "viewer-stubs"} == {*PACKAGES, "viewer.py"}


def test_its_script_runs_in_another_folder(installed, tmp_path):
    assert json.loads(installed.run("-c", LAUNCH, "info", "horse", "--json", cwd=tmp_path))["gaits"]["trot"]
    export = ["export", "horsewalk", "--actor", "rider", "--seconds", "0.1", "-o", "rider.bvh"]
    installed.run("-c", LAUNCH, *export, cwd=tmp_path)
    assert "Frames: 6\n" in (tmp_path / "rider.bvh").read_text()


def test_every_example_has_a_test():
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    examples = [path.name for path in (ROOT / "examples").iterdir() if path.is_file() and path.name[0] != "."]
    assert [name for name in examples if f'.example("{name}"' not in tests] == []
