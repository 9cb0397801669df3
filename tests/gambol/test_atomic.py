import errno
import os

import pytest

from gambol.atomic import writing, writing_all
from puppets import GambolError, files, watching

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, pipes and modes")


def test_the_old_file_stands_until_the_new_one_is_whole(tmp_path):
    path = tmp_path / "trot.bvh"
    path.write_text("old")
    with writing(path) as temporary:
        assert temporary.parent == tmp_path and temporary.suffix == ".bvh"
        temporary.write_text("new")
        assert path.read_text() == "old"
    assert path.read_text() == "new"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), GambolError("no"), OSError("a library is missing")])
def test_a_failure_loses_nothing_and_leaves_nothing(tmp_path, fault):
    path = tmp_path / "trot.bvh"
    path.write_text("old")
    with pytest.raises(type(fault)) as caught, writing(path) as temporary:
        temporary.write_text("half")
        raise fault
    assert caught.value is fault
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_full_disk_is_one_line(tmp_path):
    with pytest.raises(GambolError, match=r"a\.csv: cannot be written: No space"), writing(tmp_path / "a.csv"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("folder.bvh", "it is a folder"),
        ("nowhere/a.bvh", "there is no folder"),
        ("file/a.bvh", "there is no folder"),
        ("a" * 300 + ".bvh", "cannot be written"),
        ("a\0.bvh", "not a file name"),
    ],
)
def test_a_bad_place_is_refused_before_the_work(tmp_path, name, cause):
    (tmp_path / "folder.bvh").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(GambolError, match=cause), writing(tmp_path / name):
        pytest.fail("the work began")


def test_a_read_only_file_is_kept(tmp_path, monkeypatch):
    (tmp_path / "a.bvh").touch()
    monkeypatch.setattr(os, "access", lambda *_: False)  # no mode stops an administrator
    with pytest.raises(GambolError, match="read-only"), writing(tmp_path / "a.bvh"):
        pytest.fail("the work began")


@posix
def test_a_link_stays_a_link_and_the_file_keeps_its_mode(tmp_path):
    real, link = tmp_path / "real.bvh", tmp_path / "link.bvh"
    real.touch()
    real.chmod(0o640)
    link.symlink_to(real)
    with writing(link) as temporary:
        temporary.write_text("new")
    assert link.is_symlink() and real.read_text() == "new"
    assert real.stat().st_mode & 0o777 == 0o640


@posix
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "a.bvh")
    with pytest.raises(GambolError, match="not a plain file"), writing(tmp_path / "a.bvh"):
        pytest.fail("the work began")


def test_a_file_read_during_the_work_is_kept_and_its_fellows_are_not_written(tmp_path):
    report, puppet = tmp_path / "a.json", tmp_path / "b.toml"
    puppet.write_text("scale = 2")
    with watching.noting(), pytest.raises(GambolError, match="input file"), writing_all([report, puppet]):
        files.read(puppet)
    assert list(tmp_path.iterdir()) == [puppet] and puppet.read_text() == "scale = 2"


def test_a_path_named_twice_is_refused(tmp_path):
    (tmp_path / "in").mkdir()
    with pytest.raises(GambolError, match="two outputs"), writing_all([tmp_path / "a.bvh", tmp_path / "in/../a.bvh"]):
        pytest.fail("the work began")
