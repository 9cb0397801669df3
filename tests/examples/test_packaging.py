"""A built wheel is the whole product."""

import ast
import json
import re
import subprocess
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
    assert names - {"__pycache__"} == {*PACKAGES, "viewer.py", "viewer-stubs"}


def test_its_script_runs_in_another_folder(installed, tmp_path):
    assert json.loads(installed.run("-c", LAUNCH, "info", "horse", "--json", cwd=tmp_path))["gaits"]["trot"]
    export = ["export", "horsewalk", "--actor", "rider", "--seconds", "0.1", "-o", "rider.bvh"]
    installed.run("-c", LAUNCH, *export, cwd=tmp_path)
    assert "Frames: 6\n" in (tmp_path / "rider.bvh").read_text()


def test_every_example_has_a_test():
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    examples = [path.name for path in (ROOT / "examples").iterdir() if path.is_file() and path.name[0] != "."]
    assert [name for name in examples if f'.example("{name}"' not in tests] == []


def test_a_type_checker_sees_all_three_modules(installed, tmp_path, pytestconfig):
    """It passes the manual's code and the examples, and finds a wrong argument for each module."""
    manual = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "manual.py").write_text("\n".join(manual), "utf-8")
    for example in (ROOT / "examples").glob("*.py"):
        installed.example(example.name, tmp_path)
    (tmp_path / "wrong.py").write_text(
        "import gaits, puppets, viewer\npuppets.load(3)\ngaits.stride('horse', 'fast')\nviewer.show(port='80')\n"
    )
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\ncheck_untyped_defs = true\n[mypy-vpython]\nignore_missing_imports = true"
    )
    command = [installed.python, "-m", "mypy", "--cache-dir", pytestconfig.cache.mkdir("mypy"), "."]
    done = subprocess.run(command, cwd=tmp_path, env=installed.environment(), capture_output=True, text=True)
    errors = re.findall(r"^(\S+): error: .*\[(\S+)\]$", done.stdout, re.MULTILINE)
    assert errors == [(f"wrong.py:{line}", "arg-type") for line in (2, 3, 4)], done.stdout + done.stderr


def test_the_stub_of_viewer_has_the_same_names():
    def names(file):
        body = ast.parse((ROOT / file).read_text("utf-8")).body
        return [ast.unparse(line) for line in body if isinstance(line, ast.ImportFrom | ast.Assign)]

    assert names("viewer-stubs/__init__.pyi") == names("viewer.py")
