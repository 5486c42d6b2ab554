import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.render.labels import labels_of
from bot.render.lettering import drawable, has_glyph
from tests.support.pictures import Seen, field, unit


def labels(*names):
    return list(labels_of(field(*(unit(name, "A1") for name in names))).values())


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("アリス,ボブ", "ア,ボ"),
        ("ゴブリンA,ゴブリンＢ", "ゴA,ゴB"),
        ("ゴブリン1,ゴブリン10", "ゴ1,ゴ10"),
        ("ゴブリンメイジ,ゴブリンロード", "ゴメ,ゴロ"),
        ("Goblin A,Goblin b,Orc 12", "GA,Gb,O12"),
        ("Dan,Daniel,Black Knight", "Da,Di,BK"),
        ("Łukasz,🔥炎の王,ｱﾘｽ", "Lu,炎,ア"),
        ("محمد,🐉", "#1,#2"),
    ],
)
def test_labels_come_from_what_tells_names_apart(names, expected):
    assert labels(*names.split(",")) == expected.split(",")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.text("ゴブAa 10ß🐉م", min_size=1, max_size=5) | st.text(max_size=8), max_size=30)
)
def test_labels_are_unique_short_and_in_the_font(names):
    found = labels(*names)
    assert len({label.casefold() for label in found}) == len(names)
    assert all(0 < len(label) <= 3 and all(map(has_glyph, label)) for label in found)


def test_the_gm_sees_the_labels_that_players_do():
    battle = field(unit("ゴースト", "A1", hidden=True), unit("ゴブリン", "A2"))
    assert labels_of(battle)[2] == "ゴ" != labels_of(battle)[1]


def test_what_the_font_lacks_is_never_drawn():
    assert drawable("🐉 竜 ก한Ł") == "竜 한L"
    with_thai, without = (Seen(field(unit(name, "B2"), current=1)) for name in ("竜ก", "竜"))
    assert with_thai.picture.data == without.picture.data


def test_a_name_whose_initials_are_taken_goes_on_with_its_second_word():
    names = ("Red Wyvern", "Red Wagon", "Red Hexer", "Red Heavies")
    assert labels(*names) == ["RW", "RWa", "RH", "RHe"]
