import re
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_captures import SMALL, SMALL_AT_THE_END, chain, saved
from scipy.spatial.transform import Rotation

from gambol.formats import bvh_reading, bvh_text
from gambol.formats.bvh_reading import read
from puppets import GambolError

HEAD, ROWS = SMALL.split("0.05\n")
HEAD += "0.05\n"
LAST = ROWS.splitlines()[1]
TURNS = "CHANNELS 3 Zrotation Xrotation Yrotation"

SAME = {
    "as it is": SMALL,
    "CRLF": SMALL.replace("\n", "\r\n"),
    "CR": SMALL.replace("\n", "\r"),
    "a byte-order mark": SMALL.encode("utf-8-sig"),
    "UTF-16": SMALL.encode("utf-16"),
    "UTF-16 with no mark": SMALL.encode("utf-16-be"),
    "UTF-16 from Windows with no mark": SMALL.encode("utf-16-le"),
    "a comment in another code page": ("# ходьба Ђѓђ\n" + SMALL).encode("cp1251"),
    "UTF-32": SMALL.encode("utf-32"),
    "tabs": SMALL.replace(" ", "\t").replace("\n", "\t\n"),
    "no-break spaces": SMALL.replace(" ", "\N{NO-BREAK SPACE}"),
    "lower case": SMALL.lower(),
    "blank lines": "\n\n" + SMALL.replace("\n", "\n \n"),
    "no last newline": SMALL.rstrip(),
    "Ctrl-Z": SMALL + "\x1a",
    "braces after names": re.sub(r"\n *\{", " {", SMALL),
    "all on one line": " ".join(SMALL.split()),
    "wrapped rows": HEAD + re.sub(r"((\S+ ){5})", r"\1\n", ROWS),
    "exponents": re.sub(r"-?\d+\.\d+", lambda number: f"{float(number[0]):.4E}", SMALL),
    "bare numbers": SMALL.replace(".0 ", " ").replace(" 0.05", "\t.05"),
    "true minus signs": SMALL.replace("-", "\N{MINUS SIGN}"),
    "comments": "# take 3\n" + SMALL.replace("MOTION", "MOTION // go").replace(LAST, f"# next\n{LAST} # end"),
    "spaced colons": SMALL.replace(": ", " : "),
    "no End Site": re.sub(r"End Site[^}]*}", "", SMALL),
    "a root OFFSET": SMALL.replace("OFFSET 0.0 0.0 0.0", "OFFSET 7 90 7"),
    "positions on a joint": HEAD.replace(TURNS, "CHANNELS 4 Yposition Zrotation Xrotation Yrotation", 1)
    + "0 0 0 0 0 0 40 0 0 0 0 0 0\n1.5 2 -3 0 0 90 40 90 0 0 0 0 0",
    "no channels": "CHANNELS 0".join(HEAD.rsplit(TURNS, 1)) + ROWS.replace(" 0.0 0.0 0.0\n", "\n"),
    "no CHANNELS line": "".join(HEAD.rsplit(TURNS, 1)) + ROWS.replace(" 0.0 0.0 0.0\n", "\n"),
}
WARNED = {
    "decimal commas": SMALL.replace(".", ","),
    "Frames says 1, found 2": SMALL.replace("Frames: 2", "Frames: 1"),
    "Frames says 999999999999, found 2": SMALL.replace("Frames: 2", "Frames: 999999999999"),
    "duplicate joint names": SMALL.replace("Hook", "Boom"),
}
REFUSED = [
    ("", "the file is empty"),
    ("version https://git-lfs.github.com/spec/v1\n", "line 1: does not start with HIERARCHY: this is a Git LFS"),
    (b"PK\x03\x04\x14\0\x81\xff", "this is a ZIP archive"),
    (b"\x1f\x8b\x08\0\0\x9d", "this is a gzip archive"),
    (bytes(range(255)), "line 1: does not start with HIERARCHY"),
    (bytes(range(1, 256)), "line 1: does not start with HIERARCHY"),
    (SMALL.split("MOTION")[0], "line 20: no MOTION section"),
    (SMALL.replace("}\nMOTION", "MOTION"), "line 20: MOTION reached while Base is still open"),
    (SMALL.replace("MOTION", "}\nMOTION"), "line 21: a '}' too many"),
    (SMALL.replace("MOTION", "ROOT Other"), "line 21: a second ROOT"),
    (SMALL + SMALL, "line 26: a second HIERARCHY"),
    (SMALL.replace("    OFFSET 0.0 40.0 0.0\n", ""), "line 18: Boom has no OFFSET"),
    (SMALL.replace("0.0 40.0 0.0", "0.0 40.0"), "line 8: the OFFSET of Boom lacks a number"),
    (SMALL.replace("CHANNELS 6", "CHANNELS 7"), "line 5: CHANNELS of Base says 7, but lists 6"),
    (SMALL.replace("CHANNELS 6", "CHANNELS 5"), "line 5: CHANNELS of Base says 5, but lists more"),
    (SMALL.replace("Xposition", "Wposition"), "line 5: unknown channel 'Wposition'"),
    (SMALL.replace("Xposition", "Yposition"), "line 5: Base has Yposition twice"),
    (SMALL.replace("Frames: 2", "Frames: -2"), "line 22: Frames should be a whole number"),
    (SMALL.replace("0.05", "0"), "line 23: Frame Time must be above zero"),
    (SMALL.replace("0.05", "120"), "line 23: Frame Time should be from"),
    (HEAD, "line 23: no frames"),
    (SMALL.replace("90.0 90.0", "90.0 NaN"), "line 25: Boom Zrotation in frame 2 of 2 is not a finite number"),
    (SMALL.replace("90.0 90.0", "90.0 -1.#IND"), "line 25: Boom Zrotation in frame 2 of 2 is not a finite number"),
    (SMALL.replace("90.0 90.0", "90.0 1e300"), "line 25: '1e300' is beyond the limit"),
    (SMALL.replace("2.0 -3.0", "2.0-3.0"), "line 25: '2.0-3.0' is not a number"),
    (SMALL.replace("1.5 2.0", "1,500 2.0"), "line 25: '1,500' is not a number"),
    (SMALL[:-17], "line 25: frame 2 of 2 has 8 values, 12 expected"),
    (SMALL.replace("0.0\n1.5", "\n1.5"), "line 24: frame 1 of 2 has 11 values, 12 expected"),
    (SMALL.replace("0.0\n1.5", "\n0.0 1.5"), "line 24: frame 1 of 2 has 11 values, 12 expected"),
    (SMALL.replace("0.0\n1.5", "0.0 0.0\n1.5"), "line 24: frame 1 of 2 has 13 values, 12 expected"),
    (HEAD + "0 0 0 0 0 0\n1 1 1 1 1 1\n", "Frames says 2, but the lines that follow add up to 1"),
    (chain(201), "line 802: joints are nested deeper than the limit of 200"),
    (chain(1001, nested=False), "more joints than the limit of 1,000"),
    (SMALL.replace("Boom", "B" * 5000), "line 6: a joint's name is longer than the limit"),
]


@pytest.mark.parametrize("kind", SAME)
def test_a_file_reads_the_same_however_it_is_laid_out(kind, tmp_path):
    file = read(saved(tmp_path, SAME[kind]))
    assert ([name.title() for name in file.names], file.fps, file.warnings) == (["Base", "Boom", "Hook"], 20, ())
    np.testing.assert_allclose(file.poses().positions[1], SMALL_AT_THE_END, atol=1e-12)


@pytest.mark.parametrize("warning", WARNED)
def test_a_doubtful_file_reads_with_a_warning(warning, tmp_path):
    file = read(saved(tmp_path, WARNED[warning]))
    assert len(file.warnings) == 1 and warning in file.warnings[0] and len(set(file.names)) == 3
    np.testing.assert_allclose(file.poses().positions[1], SMALL_AT_THE_END, atol=1e-12)


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_fault_is_refused_with_file_line_and_cause(content, cause, tmp_path):
    with pytest.raises(GambolError, match=rf"made\.bvh.*{re.escape(cause)}"):
        read(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Bip01 L Thigh", "ascii"),
        ("rig:a.L", "ascii"),
        ("a{1}", "ascii"),
        ("MOTION", "ascii"),
        ("Tête", "utf-8"),
        ("Tête", "cp1252"),
        ("ボタン", "shift_jis"),
        ("センター", "shift_jis"),
        ("côté", "utf-8"),
        ("Fuß", "cp1252"),
    ],
)
def test_names_are_kept(name, encoding, tmp_path):
    assert read(saved(tmp_path, SMALL.replace("Boom", name).encode(encoding))).names == ("Base", name, "Hook")


def test_a_file_is_found_by_its_name_in_either_unicode_form(tmp_path):
    saved(tmp_path, SMALL, "Zoe\u0308.bvh")
    assert read(tmp_path / "Zoë.bvh").names == ("Base", "Boom", "Hook")


def test_control_characters_leave_names(tmp_path):
    assert read(saved(tmp_path, SMALL.replace("Boom", "a\x1b[2J\x07"))).names[1] == "a_[2J_"


@pytest.mark.parametrize("order", [*map("".join, permutations("XYZ")), "ZXZ"])
def test_rotations_compose_in_the_order_listed(order, tmp_path):
    words = " ".join(f"{axis}rotation" for axis in order)
    content = HEAD.replace("Zrotation Xrotation Yrotation", words) + "0 0 0 10 -180 75 20 35 540 0 0 0\n" * 2
    turns = Rotation.from_euler(order, [[10, -180, 75], [20, 35, 540]], degrees=True)
    poses = read(saved(tmp_path, content)).poses()
    positions, rotations = poses.positions, poses.rotations
    np.testing.assert_allclose(rotations[0, 2], (turns[0] * turns[1]).as_matrix(), atol=1e-12)
    np.testing.assert_allclose(
        positions[0, 2], turns[0].apply(np.add([0, 40, 0], turns[1].apply([30, 0, 0]))), atol=1e-10
    )


def test_a_root_without_position_channels_stands_at_its_offset(tmp_path):
    content = chain(2).replace("OFFSET 0 0 0", "OFFSET 1 2 3")
    np.testing.assert_allclose(read(saved(tmp_path, content)).poses().positions[0], [[1, 2, 3], [1, 3, 3]])


def test_lines_are_counted_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(bvh_reading, "BATCH", 100)
    assert len(read(saved(tmp_path, SMALL + ROWS * 20))) == 42
    with pytest.raises(GambolError, match="line 66: frame 43 has 2 values"):
        read(saved(tmp_path, SMALL + ROWS * 20 + "1 2\n" + ROWS))


@pytest.mark.parametrize("declared", [2, 2000])
def test_limits_on_frames_and_bytes(declared, tmp_path, monkeypatch):
    path = saved(tmp_path, SMALL.replace("Frames: 2", f"Frames: {declared}") + ROWS * 999)
    monkeypatch.setattr(bvh_reading, "MAX_JOINT_FRAMES", 3000)
    with pytest.raises(GambolError, match="more frames than the limit of 1,000 for 3 joints"):
        read(path)
    monkeypatch.setattr(bvh_text, "MAX_BYTES", 5000)
    with pytest.raises(GambolError, match="larger than the limit of 5,000 bytes"):
        read(path)


def test_what_is_no_file_is_refused(tmp_path):
    for path, cause in ((tmp_path / "none.bvh", "No such file"), (tmp_path, "a folder"), ("a\0.bvh", "not a file")):
        with pytest.raises(GambolError, match=cause):
            read(path)


@given(st.lists(st.from_regex(r"-?[0-9]{0,5}\.[0-9]{1,11}", fullmatch=True), min_size=12, max_size=12))
def test_numbers_are_read_to_the_last_bit(tmp_path_factory, words):
    path = saved(tmp_path_factory.getbasetemp(), HEAD + " ".join(words))
    assert read(path).values.tolist() == [[float(word) for word in words]]


@pytest.mark.parametrize("word", [".", ".-5", "1.2.3", "-.", "5.-", "1..", "+-1", "1_0"])
def test_a_broken_number_is_refused(word, tmp_path):
    with pytest.raises(GambolError, match=re.escape(f"line 25: '{word}' is not a number")):
        read(saved(tmp_path, SMALL.replace("1.5 2.0", f"1.5 {word}")))


@given(st.integers(0, len(SMALL)), st.integers(0, 40), st.sampled_from(["", "{", "}", "\n", "JOINT", "9", "End ", ":"]))
def test_any_damage_is_read_or_refused_in_one_line(tmp_path_factory, start, length, patch):
    path = saved(tmp_path_factory.getbasetemp(), SMALL[:start] + patch + SMALL[start + length :])
    try:
        assert np.isfinite(read(path).poses().positions).all()
    except GambolError as error:
        assert re.fullmatch(r".*made\.bvh, line \d+: .+", str(error))
