"""What the manual of release 0.1.0 shows, and the files that it wrote or describes, must go on working.

These tests use only the command line and the Python calls in that manual, and they pin no gait's exact poses.
Do not change the files in `files/`: they stand for what users have stored.
"""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_files(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("files"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GAMBOL_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("GAMBOL_STATE", str(tmp_path / "state"))
