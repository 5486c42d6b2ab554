import pytest

from bot.formats import fields
from bot.formats.catalog import arena
from bot.formats.rulesets import OPTIONS, load_ruleset
from bot.formats.shipped import ruleset
from bot.formats.units import add_sheets
from bot.formats.vocabulary import name_of
from bot.words import LANGS
from tests.support.files import RULESET, refused

BATTLE = add_sheets(
    arena("open", "en"),
    [
        {"name": "Al", "at": "A1", "weapons": "剣/2D6", "statuses": "prone"},
        {"name": "Bo", "at": "B1"},
    ],
    "en",
)
AL = BATTLE.units[0]


@pytest.mark.parametrize(
    ("text", "sheet"),
    [
        ("hp=30 命中70 移動:3 team=赤", {"hp": 30, "hit": 70, "move": 3, "team": "red"}),
        ("ＨＰ３０命中７０　移動30ft", {"hp": 30, "hit": 70, "move": "30ft"}),
        ("Goblin King armor 2 hidden", {"name": "Goblin King", "armour": 2, "hidden": True}),
        ("HP：12/30\n命中:\nmax ap = 5", {"hp": 30, "current_hp": 12, "ap": 5}),
        ('name="Hit Man",hp=3', {"name": "Hit Man", "hp": 3}),
        ("耐性=火50 魔:20", {"resist": {"fire": 50, "demonic": 20}}),
        (
            "武器=Fire Bolt/魔法/3d6/火 武器=弓",
            {
                "weapons": [
                    {"name": "Fire Bolt", "kind": "magic", "damage": "3D6", "element": "fire"},
                    {"name": "弓", "kind": "bow"},
                ]
            },
        ),
    ],
)
def test_a_typed_sheet(text, sheet):
    assert fields.parse_fields(text) == sheet


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hp=3 命仲70", '"命中"'),
        ("hp", "no value"),
        ("hp=1 HP=2", "twice"),
        ("team=red hitt=3", '"hit"'),
    ],
)
def test_a_slip_in_a_typed_sheet(text, expected):
    assert expected in refused(fields.parse_fields, text, code="not_understood")


@pytest.mark.parametrize(
    ("key", "text", "changes"),
    [
        ("hp", "0", {"hp": 0}),
        ("ＨＰ", "－３", {"hp": 27}),
        ("hp", "-99", {"hp": 0}),
        ("hp", "+5", {}),
        ("hp", "50", {"hp": 50, "max_hp": 50}),
        ("最大HP", "20", {"hp": 20, "max_hp": 20}),
        ("ap", "1", {"ap_left": 1}),
        ("max_ap", "+1", {"ap": 5, "ap_left": 5}),
        ("hit", "-10", {"hit": 60}),
        ("hit", "=-10", {"hit": -10}),
        ("移動力", "9m", {"move": "9m"}),
        ("team", "なし", {}),
        ("向き", "南西", {"facing": "SW"}),
        ("状態", "+麻痺", {"statuses": ("prone", "paralysis")}),
        ("status", "-俯せ", {"statuses": ()}),
        ("weapons", "-剣", {"weapons": ()}),
        ("mode", "fly", {"altitude": 1, "can_fly": True}),
        ("owner", "bo", {"owner": 2}),
    ],
)
def test_setting_a_field(key, text, changes):
    assert fields.set_field(AL, key, text, BATTLE) == AL.changed(**changes)


@pytest.mark.parametrize(
    ("key", "text", "code"),
    [
        ("armour", "-1", "not_understood"),
        ("name", "Bo", "not_understood"),
        ("min_range", "3", "not_understood"),
        ("weapons", "-axe", "not_understood"),
        ("size", "large", "no_room"),
        ("at", "Z1", "off_board"),
    ],
)
def test_a_field_is_never_set_to_what_cannot_be(key, text, code):
    assert refused(fields.set_field, AL, key, text, BATTLE, code=code)


@pytest.mark.parametrize("lang", LANGS)
def test_each_name_that_is_offered_means_a_different_key(lang):
    assert [fields.option_key(name) for name in fields.option_names(lang)] == list(OPTIONS)
    assert [fields.field_key(name) for name in fields.field_names(lang)] == fields.field_names("en")


@pytest.mark.parametrize("lang", LANGS)
def test_each_value_that_is_offered_can_be_set(lang):
    for key in OPTIONS:
        for value in fields.option_values(key):
            rules = fields.set_option(ruleset("free"), key, name_of(value, lang))
            assert str(getattr(rules.options, key)).lower() == value


def test_a_cell_has_a_real_length():
    assert fields.set_option(ruleset("d20"), "マスの長さ", "１．５ｍ").options.cell_length == "1.5m"
    for text in ("0m", "5"):
        assert "5ft" in refused(
            fields.set_option, ruleset("d20"), "cell_length", text, code="not_understood"
        )


def test_a_ruleset_file_changes_only_what_it_names():
    rules, base = load_ruleset((RULESET + "[weapons.bow]\nbands = [20]").encode()), ruleset("d20")
    assert (rules.name, rules.options.diagonal, rules.options.squeeze) == ("house", "one_two", True)
    assert (rules.weapons["bow"].bands, rules.weapons["bow"].use) == ((20,), "shoot")
    assert rules.deeds == base.deeds


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('resolver = "troops"', "resolver: This comes from extends"),
        ("deeds.wlak.ap = 1", 'Did you mean "walk"'),
        ("weapons.bow.bands = [5, 3]", "weapons.bow.bands: "),
        ('unarmed_damage = "lots"', "unarmed_damage: "),
        ('unit.move = "fast"', "unit.move: "),
        ("water.sight = 3", "lacks a key"),
        ("altitudes = [0, 9, 4]", "altitudes: "),
    ],
)
def test_a_ruleset_that_could_not_be_played_is_refused(line, expected):
    assert expected in refused(load_ruleset, f"{line}\n{RULESET}".encode())
