"""A student's Python: the built wheel, installed beside this environment's dependencies, and no checkout."""

import os
import shutil
import subprocess
import sysconfig
import venv
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
WHERE = """
from importlib.metadata import distribution
from importlib.util import find_spec
for name in ("puppets", "gaits", "gambol", "viewer"):
    print(find_spec(name).origin)
print(distribution("gambol").locate_file(""))
"""


@dataclass(frozen=True)
class Installed:
    python: str
    site: Path  # holds the wheel's files and nothing else, but for a pointer to the dependencies

    def example(self, name, folder):
        """Copy a file of examples/ to a folder outside the checkout."""
        return Path(shutil.copy(ROOT / "examples" / name, folder))

    def environment(self, **more):
        return {key: value for key, value in os.environ.items() if key != "PYTHONPATH"} | more

    def run(self, *words, cwd, timeout=300, **variables):
        """Run that Python to a clean end, and return what it printed."""
        command, env = [self.python, *map(str, words)], self.environment(PYTHONUTF8="1", **variables)
        done = subprocess.run(command, cwd=cwd, env=env, timeout=timeout, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    site = Path(paths["purelib"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
        # Cached gaits are named by the dates of the code, so with the same dates they are not baked again.
        for name in archive.namelist():
            if (ROOT / name).exists():
                shutil.copystat(ROOT / name, site / name)
    # Python does not read the .pth files in a folder that a .pth file names, so the checkout stays out of reach.
    (site / "dependencies.pth").write_text("\n".join({sysconfig.get_path("purelib"), sysconfig.get_path("platlib")}))

    made = Installed(shutil.which("python", path=paths["scripts"]), site)
    assert [Path(line).is_relative_to(site) for line in made.run("-c", WHERE, cwd=folder).splitlines()] == [True] * 5
    return made
