import pytest

from puppets.text import ENCODINGS, decode

WESTERN = ["é", "ö", "ß", "Tête", "côté", "Fuß", "Größe", "Øre", "cœur", "5°", "éléphant", "générale", "tölt"]
JAPANESE = ["ボタン", "ひざ", "頭", "腰", "左足", "右足首", "センター"]
NAMES = dict.fromkeys(["utf-8", "utf-8-sig", "utf-16", "utf-32"], WESTERN + JAPANESE) | {"cp1252": WESTERN}


@pytest.mark.parametrize("rows", [0, 30, 3000])
@pytest.mark.parametrize("encoding", NAMES)
def test_one_name_among_numbers_is_read_right(encoding, rows):
    numbers = "0.125 -31.5 7.75\n" * rows
    for name in NAMES[encoding]:
        text = f'{numbers}head = "{name}"\n{numbers * 2}'
        assert decode(text.encode(encoding)) == text, name


@pytest.mark.parametrize("name", WESTERN + JAPANESE)
def test_utf_8_is_never_taken_for_shift_jis(name):
    text = f"JOINT {name}\n" + "0.125 -31.5 7.75\n" * 30
    assert decode(text.encode(), (*ENCODINGS, "cp932")) == text


def test_shift_jis_is_tried_only_when_asked_for():
    assert decode("# ça va".encode("cp1252")) == "# ça va"


def test_an_encoding_that_a_comment_names_is_not_believed():
    text = '# coding: cp1252\nname = "côté"\n'
    assert decode(text.encode()) == text


def test_every_line_ends_in_a_line_feed():
    assert decode(b"a\r\nb\rc\r\r\nd\n") == "a\nb\nc\nd\n"
    assert decode(b"") == ""
