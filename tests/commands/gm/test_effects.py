"""Extra HP that an effect gives, and options that bring others with them."""

import pytest

from bot.formats.exporting import export_scenario

ANN = '[[units]]\nname = "Ann"\n'


async def extra_after(chat, *lines):
    for line in lines:
        heard = await chat.say(line)
        assert heard.status == "ok", heard
    (ann,) = (await chat.session()).battle.units
    assert (ann.hp, ann.stat("max_hp")) == (30, 30)
    return ann.extra_hp


async def test_an_effect_s_extra_hp_goes_first_and_what_is_left_ends_with_it(chat):
    await chat.load(ANN + "extra_hp = 10")
    assert await extra_after(chat, "!effect Ann aid extra_hp+5 3 turns") == 15
    assert await extra_after(chat, "!damage Ann 4") == 11
    assert await extra_after(chat, "!effect Ann remove aid") == 10


async def test_giving_it_again_renews_it_and_time_ends_it(chat):
    await chat.load(ANN)
    again = "!effect Ann aid temp hp+5 1 turn"
    assert await extra_after(chat, again, "!damage Ann 2", again) == 5
    assert await extra_after(chat, "!start", "!next") == 0


async def test_a_sheet_gives_it_once_however_often_it_is_saved(chat):
    await chat.load(ANN + 'effects = ["aid/3/extra_hp+5"]')
    assert await extra_after(chat, "!damage Ann 1") == 4
    await chat.load(export_scenario((await chat.session()).battle), channel="b")
    assert (await chat.session("b")).battle.units[0].extra_hp == 4
    assert await extra_after(chat, "!set Ann effects -aid") == 0


async def test_switching_engagement_on_brings_zones_and_says_so(chat):
    await chat.say("!new free")
    assert "zoc is now stop" in (await chat.say("!rule engagement on")).text
    assert (await chat.session()).battle.options.zoc == "stop"
    await chat.say("!rule zoc none")
    await chat.load(export_scenario((await chat.session()).battle), channel="b")
    assert (await chat.session("b")).battle.options.zoc == "none"
    loaded = await chat.load('ruleset = "free"\n[rules]\nengagement = true', channel="c")
    assert "zoc is stop" in loaded.text
    assert (await chat.session("c")).battle.options.zoc == "stop"


@pytest.mark.parametrize(
    "words", ["no longer prone", "is not prone", "伏せを解除", "伏せ解除", "伏せ なし", "伏せ 解除"]
)
async def test_a_status_that_is_denied_is_lifted_and_never_given(chat, words):
    await chat.load(ANN + 'statuses = ["prone"]')
    for code in (None, "not_understood"):
        heard = await chat.say(f"!effect Ann {words}")
        ann = heard.unit("Ann")
        assert (heard.code, ann["statuses"], ann["effects"]) == (code, [], [])


@pytest.mark.parametrize("words", ["immune to sleep", "ward against paralysis 3 turns"])
async def test_protection_from_a_status_does_not_inflict_it(chat, words):
    await chat.load(ANN)
    assert (await chat.say(f"!effect Ann {words}")).code == "not_understood"


async def test_an_effect_that_was_meant_to_be_secret_is_not_given_openly(chat):
    await chat.load(ANN)
    heard = await chat.say("!effect Ann cursed secret")
    assert (heard.code, heard.text, heard.unit("Ann")["effects"]) == ("cannot", "", [])
