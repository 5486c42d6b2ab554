"""Characters from other tools and from spreadsheets: each figure is used rightly, or named."""

import json

import pytest

from bot.formats.text import decode
from tests.support import files
from tests.support.files import imported, notes, refused


def piece(name="Mio", status=(), params=(), **rest):
    pools = [dict(zip(("label", "value", "max"), pool, strict=True)) for pool in status]
    figures = [{"label": label, "value": value} for label, value in dict(params).items()]
    return {"kind": "character", "data": {"name": name, "status": pools, "params": figures} | rest}


def figures(result):
    return {key: value for key, value in result.sheets[0].items() if key != "name"}


@pytest.mark.parametrize(
    ("rules", "params", "expected"),
    [
        ("tactics", {"命中": "5", "回避": "12"}, {}),
        ("tactics", {"命中": "+25", "AC": "15"}, {}),
        ("tactics", {"命中": "5%", "回避": "12"}, {"hit": 5, "defence": 12}),
        ("tactics", {"命中": "80", "行動力": "14", "行動値": "9"}, {"hit": 80}),
        ("d20", {"命中": "+5", "AC": "15 (hide)"}, {"hit": 5, "defence": 15}),
        ("d20", {"命中": "70", "回避": "3", "Speed": "30"}, {"move": "30ft"}),
        ("tactics", {"HP": "9", "最大HP": "24"}, {"hp": 24, "current_hp": 9}),
        ("tactics", {"HP": "9/24"}, {"hp": 24, "current_hp": 9}),
    ],
)
def test_a_figure_is_used_only_where_it_makes_sense(rules, params, expected):
    result = imported(json.dumps(piece(params=params)), rules)
    read = figures(result)
    kept = read.pop("params", {})
    assert read == expected
    assert kept.items() <= params.items() and all(label in notes(result) for label in kept)


def test_pools_hold_their_value_and_the_rest_is_handed_over():
    pools = [("一時HP", 3, 10), ("防護点", 2, 5), ("AP", 1, 4), ("MP", 7, 9)]
    result = imported(json.dumps(piece(status=pools, initiative=3, commands="2d6", memo="shy")))
    kept = {"counters": {"MP": {"now": 7, "most": 9}}, "params": {"initiative": "3"}}
    assert figures(result) == {"extra_hp": 3, "armour": 2, "ap": 4, "palette": ["2d6"]} | kept
    assert "Mio: not used: memo" in notes(result)


def test_a_palettes_variables_become_params_and_prose_is_named():
    lines = ["### 魔法", "//威力=20", "//魔力＝{知力}+2", "k{威力}+{魔力} 雷", ":MP-3", "{口癖}"]
    params = {"知力": "4", "口癖": "ふむ", "性格": "穏やか"}
    sheet = piece(status=[("侵蝕率", 32, 0)], params=params, commands="\n".join(lines))
    result = imported(json.dumps(sheet))
    assert figures(result) == {
        "counters": {"侵蝕率": {"now": 32, "most": None}},
        "params": {"威力": "20", "魔力": "{知力}+2", "知力": "4", "口癖": "ふむ"},
        "palette": lines[3:],
    }
    assert "not used: 性格, the palette's headings" in notes(result)


@pytest.mark.parametrize(
    ("sheet", "code", "named"),
    [
        (piece(commands="//a={B}\n//b=1+{a}"), "bad_file", "refers to itself"),
        (piece(commands="\n".join(f"1D{n}" for n in range(1, 202))), "too_big", "palette"),
        (piece(status=[(f"c{n}", 1, 1) for n in range(31)]), "too_big", "counters"),
    ],
)
async def test_a_sheet_that_cannot_be_kept_is_refused(chat, sheet, code, named):
    await chat.say("!new")
    heard = await chat.say("!load", files={"mio.json": json.dumps(sheet)})
    assert heard.code == code and named in heard.text and not heard.state["units"]


def test_a_rosters_other_columns_are_counters_and_params():
    result = imported("name,MP,Max MP,SAN,DEX,Memo\nMira,5,9,45/60,12,shy\n")
    assert figures(result)["counters"] == {
        "MP": {"now": 5, "most": 9},
        "SAN": {"now": 45, "most": 60},
    }
    assert figures(result)["params"]["DEX"] == "12"
    assert "Columns not used: Memo" in notes(result)


async def test_every_field_of_a_crowd_is_named_in_the_reply(chat):
    crowd = [piece(f"Imp {n}", params={f"Lore {n}.": "old", "命中": "2"}) for n in range(60)]
    await chat.say("!new")
    said = (await chat.say("!load", files={"imps.json": json.dumps(crowd)})).text
    assert all(f"Lore {n}." in said for n in range(60))


def test_what_a_udonarium_room_holds_besides_is_named():
    details = """<data name="一時HP" type="numberResource" currentValue="0">10</data>
        <data name="行動値">12</data><data name="生命力">14</data>
        <data name="設定" type="note">…</data>"""
    hero = files.character("Al", details).replace(
        "</character>", "<chat-palette>2d6</chat-palette></character>"
    )
    dead = files.character("Gone", place='location.name="graveyard"')
    result = imported(files.room("<table-mask/>", f"{hero}{dead}<card-stack/>"))
    assert figures(result) == {
        "hp": 14,
        "extra_hp": 0,
        "params": {"行動値": "12"},
        "palette": ["2d6"],
    }
    assert result.battle.units[0].initiative is None
    for part in (
        "not used: 設定",
        '"生命力" read as hp',
        "decks, map masks",
        "out: Gone",
    ):
        assert part in notes(result)


def test_cells_from_a_stat_block():
    rows = "Name,AC,Hit Points,Speed,To Hit\n"
    rows += 'Imp,13 natural armor,3d4+3 (10),"20 ft., fly 40 ft.",+5 to hit'
    result = imported(rows, "d20")
    assert figures(result) == {"defence": 13, "hp": 10, "move": "20ft", "hit": 5}
    assert 'only the first figure of "Speed"' in notes(result)
    assert "is not a number" in refused(imported, "name,hp\nImp,3d4+3\n")


@pytest.mark.parametrize(
    "headings",
    [
        "health,max_health",
        "HP (current),HP (max)",
        "Current Hit Points,Hit Point Maximum",
        "curHP,HP",
        "HP,Max",
        "HP現在値,HP（最大）",
        "残り体力,体力上限",
    ],
)
def test_current_and_maximum_columns(headings):
    assert figures(imported(f"name,{headings}\nMira,9,24\n")) == {"hp": 24, "current_hp": 9}


def test_an_unknown_condition_is_an_untimed_effect():
    result = imported('name,condition,effects\nMira,"Hexed, prone / 毒",Haste/3\n')
    assert figures(result) == {
        "statuses": ["prone"],
        "effects": [{"name": "Haste", "turns": 3}, {"name": "Hexed"}, {"name": "毒"}],
    }
    assert '"Hexed" kept as an effect' in notes(result)


@pytest.mark.parametrize(
    ("rules", "speed", "move"),
    [("d20", 30, "30ft"), ("d20", 12, 12), ("d20", 5, 5), ("tactics", 10, 10)],
)
def test_a_speed_is_feet_on_a_table_of_feet(rules, speed, move):
    result = imported(f"name,speed\nMira,{speed}\n", rules)
    assert figures(result) == {"move": move}
    assert ("taken as feet" in notes(result)) == (move != speed)


def test_an_initiative_bonus_is_not_a_result():
    result = imported("name,init\nMira,+2\nBo,0\n")
    assert result.sheets[0] == {"name": "Mira", "params": {"init": "+2"}}
    assert "initiative" not in result.sheets[1]
    assert figures(imported("name,init\nMira,17\n")) == {"initiative": 17}


def test_every_column_that_is_not_used_is_named():
    odd = [f"Lore {n}" for n in range(40)]
    rows = f"name,,type,AC,AC (touch),{','.join(odd)}\nMira,x,elf,15,12\n"
    assert f"column 2, {', '.join(odd)}, type" in notes(imported(rows, "d20"))


@pytest.mark.parametrize("name", ["あ", "aあZ", "Señor", "🙂", "고블린", "×2"])
def test_utf_8_is_never_taken_for_another_encoding(name):
    text = f'[map]\nrows = "..#~~__"\n[[units]]\nname = "{name}"\n'
    assert decode(text.encode()) == decode(text.encode("utf-8-sig")) == text
