"""An instruction inside free text is carried out or refused, and never becomes part of a name."""

import pytest

from engine.board.editing import labels_of


@pytest.fixture
async def table(chat):
    await chat.say("!new 5e 14x8\nspawn Orc orc E7\nspawn goblin x2 E4")
    await chat.say("!join Mira wizard 5 B4", "ann")
    await chat.say("!join Tor fighter 5 C4", "ben")
    await chat.say("!counter Mira SAN 60\nset Mira init 30\nstart")
    return chat


async def unit(chat, name):
    return next(each for each in (await chat.session()).battle.units if each.name == name)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("!ally blue gren", "gren"),
        ("!ally blue not red", "not"),
        ("!effect Orc Tor poisoned", "Tor"),
        ("!effect Orc 毒 Torも", "Tor"),
        ("!effect Orc until dawn poisoned", "until dawn"),
        ("!effect Orc if it fails prone", "if it fails"),
        ("!effect Orc 次の攻撃だけ 命中+1", "次の攻撃だけ"),
        ("!effect Orc dazed 10 seconds", "10 seconds"),
        ("!label C7 Pit and D7 Altar", "D7 Altar"),
        ("!label C3 祭壇 ではなく 井戸", "ではなく 井戸"),
        ("!spawn オーク H4 HP半分", "HP半分"),
        ("!参加 しない", "しない"),
        ("!gm @ben ではなく @ann", "ではなく @ann"),
        ("!save crypt without the goblins", "without the goblins"),
        ("!set Orc name Grok hp 5", "hp 5"),
        ("!set Orc team 赤 ではない", "ではない"),
        ("!param DEX 13 STR 11", "STR 11"),
        ("!counter MP 5 3", "3"),
        ("!support Tor if hit shielded defence+2", "if hit shielded"),
        ("!use rope if it is long", "if it is long"),
        (":SAN-3 Tor", "Tor"),
        ("!counter Mira SAN -1 Torも", "Torも"),
        (":SAN-1/1D6", "1/1D6"),
        (":SAN-0/1", "0/1"),
        (":SAN-1D6 失敗したら", "失敗したら"),
        (":HP-5 防護点3", "防護点3"),
        (":SAN+3 max", "max"),
    ],
)
async def test_it_is_refused_by_name(table, line, named):
    before = (await table.session()).battle
    heard = await table.say(line)
    assert heard.status == "refused"
    assert f'"{named}"' in heard.text or f"“{named}”" in heard.text
    assert (await table.session()).battle == before


@pytest.mark.parametrize("rest", ["引き継ぎ Tor以外", "引き継ぎ しない", "keep except Tor"])
async def test_a_title_takes_no_exception(table, rest):
    await table.say("!finish")
    assert (await table.say(f"!new Cellar {rest}")).status == "refused"
    assert (await table.say('!new "all except one" keep')).status == "ok"
    assert (await table.say("!new Not Alone")).status == "ok"


async def test_quotes_make_it_a_name(table):
    await table.say('!effect Orc "until dawn" poisoned\nset Orc name "Grok hp 5"')
    assert [effect.name for effect in (await unit(table, "Grok hp 5")).effects] == ["until dawn"]


async def test_a_remark_on_a_change_is_repeated(table):
    assert "from Goblin B" in (await table.say(":SAN-8/2 from Goblin B", "ann")).text
    assert (await unit(table, "Mira")).counters["SAN"].now == 56


SECRECY = [", don't show players", " for GM only", "（GM用）", " PLには見せない", " 内緒"]


@pytest.mark.parametrize("words", SECRECY)
async def test_what_is_to_be_kept_from_the_players_is(table, words):
    for line in (
        "!label C3 Trap",
        "!spawn wolf H2",
        "!effect Orc cursed",
        "!roll 1D20 ",
        "!title Trap",
    ):
        assert (await table.say(line + words)).text == ""
    battle = (await table.session()).battle
    assert list(labels_of(battle.board, hidden=True).values()) == ["Trap"]
    assert battle.units[-1].hidden
    assert battle.units[-1].name.startswith("Wolf")


@pytest.mark.parametrize(
    "text", ["secret: a trap", "秘密 罠がある", "GMのみ 罠", "A trap (GM only)"]
)
async def test_secret_narration_is_not_said(table, text):
    heard = await table.say(f"!say {text}")
    assert (heard.status, heard.text) == ("refused", "")


@pytest.mark.parametrize("text", ["Secret doors (two) open.", "秘密の扉が 開く"])
async def test_a_story_may_tell_of_secrets(table, text):
    assert (await table.say(f"!say {text}")).text == text


@pytest.mark.parametrize(
    ("time", "turns"),
    [("1 minute", 10), ("10分", 100), ("for an hour", 600), ("for two rounds", 2), ("三ターン", 3)],
)
async def test_a_length_of_time_is_counted_in_turns(table, time, turns):
    await table.say(f"!effect Orc burning hp-2 each turn {time}")
    (effect,) = (await unit(table, "Orc")).effects
    assert (effect.name, effect.turns) == ("burning", turns)


async def test_a_spell_s_name_gives_its_effect_and_a_label_says_that_it_is_one(table):
    assert "label" not in (await table.say("!effect Orc bless 3 turns")).text
    (effect,) = (await unit(table, "Orc")).effects
    assert (effect.dice, effect.turns) == ({"attacks": "+1D4", "saves": "+1D4"}, 3)
    assert "No save ends" in (await table.say("!effect Orc hold person")).text
    assert "only a label" in (await table.say("!effect Orc marked")).text


async def test_a_map_says_that_it_counts_no_turns(chat):
    await chat.say("!new map\nspawn Orc C3")
    assert "no turns" in (await chat.say("!effect Orc poisoned 3 turns")).text


@pytest.mark.parametrize(
    "text",
    [
        "one dart at Goblin A and two at Orc",
        "magic missile, 1 at Goblin A, 2 at the orc",
        "!cast magic missile at Orc x2, Goblin A",
        "!cast magic missile at Goblin A once and Orc twice",
        "マジック・ミサイルをGoblin Aに1本、Orcに二本",
    ],
)
async def test_darts_go_where_they_are_counted(table, text):
    heard = await table.say(text, "ann", rolls=[1, 1, 1])
    assert heard.status == "ok", heard
    assert [(await unit(table, name)).hp for name in ("Goblin A", "Orc")] == [7 - 2, 15 - 4]


async def test_the_shares_add_up_to_the_spell_s_darts(table):
    text = "!cast magic missile two darts at Goblin A and two at Orc"
    assert "strikes 3 times" in (await table.say(text, "ann")).text
    assert (await table.say(f"{text} at 2nd level", "ann")).status == "ok"


async def test_using_the_sheet_s_potion_heals_and_another_does_not(table):
    await table.say("!damage Tor 20")
    assert "use potion of speed" in (await table.say("!try use potion of speed", "ann")).text
    await table.say("!use a potion on Tor", "ann", rolls=[1, 1])
    assert (await unit(table, "Tor")).hp == 44 - 20 + 4


async def test_a_preview_names_what_it_leaves_out(table):
    heard = await table.say("!try Orcにファイアボール、Torは巻き込まない", "ann")
    assert "leaving out" in heard.text


@pytest.mark.parametrize("text", ["円 半径2 E3", "半径2の円 E3", "circle radius 10ft E3"])
async def test_a_circle_may_give_its_radius_by_name(table, text):
    assert "circle 10 ft" in (await table.say(f"!area {text}")).text


@pytest.mark.parametrize("text", ["フェイズ終了", "これでフェーズ終了します。", "!end phase"])
async def test_a_phase_is_ended_in_plain_words(chat, text):
    await chat.say("!demo wargame solo")
    assert (await chat.say("フェイズ終了？")).status == "ignored"
    await chat.say(text)
    assert (await chat.session()).battle.round == 2


async def test_a_finished_battle_s_records_come_in_its_language(table):
    await table.say("!config lang ja\nfinish")
    assert "リプレイです" in (await table.say("!replay html")).text
    assert "記録" in (await table.say("!log 1")).text


async def test_a_name_in_kana_is_not_searched_for_particles(chat):
    assert (await chat.say("!新規 むかしばなし")).status == "ok"


async def test_plain_words_take_off_a_label_and_every_effect(table):
    await table.say("!label C3 祭壇\neffect Orc prone\neffect Orc bless")
    await table.say("!label C3 祭壇を消す\neffect Orc 全部解除")
    orc = await unit(table, "Orc")
    assert (orc.effects, orc.statuses) == ((), ())
    assert not labels_of((await table.session()).battle.board, hidden=False)


async def test_a_potion_that_is_given_changes_hands(table):
    await table.say("!give a potion to Tor", "ann")
    held = [(await unit(table, name)).counters["potions"].now for name in ("Mira", "Tor")]
    assert held == [1, 3]


async def test_a_preview_of_healing_costs_the_slot_that_was_named(table):
    await table.say("!learn Mira cure wounds")
    assert "costs 1 slot2" in (await table.say("!try cure wounds on Tor at level 2", "ann")).text
