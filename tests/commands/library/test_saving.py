"""Whatever was saved loads as it was, and nothing stored is replaced unasked."""

import sqlite3
from contextlib import closing
from random import Random

import msgspec
import pytest

from bot.formats.exporting import export_scenario
from bot.formats.salvage import stored_scenario
from bot.formats.scenario import load_scenario
from bot.formats.snapshots import battle_from, snapshot_of
from bot.model.store import Encounter
from bot.table.dispatch import concerns
from engine.applying import answer, apply
from engine.dice.rolling import Dice
from engine.planning import plan
from engine.play import Play
from engine.refusal import Refusal
from engine.turns import order
from engine.turns.resuming import suspended
from engine.views import actor_view
from tests.support.brawl import ARENAS, interfere, random_battle, random_declaration
from tests.support.scenarios import alice, begin, bob, goblin, scenario
from tests.support.table import Chat


def house(hp):
    return {"house.toml": f"name = 'house'\nextends = 'd20'\n[unit]\nhp = {hp}\n"}


async def house_hp(chat):
    channel = f"probe {len(chat.history)}"
    await chat.say("!new house", channel=channel)
    return (await chat.session(channel)).battle.rules.unit["hp"]


def moments(arena, seed):
    rng = Random(seed)
    play = Play(random_battle(rng, arena), Dice(seed))
    for unit in play.battle.units:  # No table can give a wired weapon without its bands.
        play.update(unit.id, weapons=tuple(w for w in unit.weapons if w.kind != "wired"))
    order.start(play)
    for _ in range(60):
        if rng.random() < 0.08:
            interfere(play, rng)
        elif play.battle.defence:
            answer(play, defends=True)
        elif play.battle.turns:
            actor = play[rng.choice(play.battle.turns).unit]
            view = actor_view(play.battle, actor)
            try:
                apply(play, plan(view, actor.id, random_declaration(rng, view, actor)))
            except Refusal:
                continue
        yield play.battle


@pytest.mark.parametrize("arena", ARENAS)
@pytest.mark.parametrize("seed", range(2))
def test_every_moment_of_a_played_battle_is_saved_whole_and_exports(arena, seed):
    for count, battle in enumerate(moments(arena, seed)):
        stored = msgspec.json.encode(Encounter(saver="", snapshot=snapshot_of(suspended(battle))))
        play = Play(battle_from(msgspec.json.decode(stored, type=Encounter).snapshot), Dice(0))
        order.start(play)
        assert play.battle == battle
        if count % 5 == 0:
            loaded = load_scenario(export_scenario(battle).encode())
            facts = [[(u.name, u.at, u.effects) for u in b.units] for b in (loaded, battle)]
            assert facts[0] == facts[1]


@pytest.mark.parametrize("odd", ["a\0b", "\x1b[1m", "none", "'''", 'a"\\', "\u200b", "ｘ\u0301"])
async def test_odd_names_are_refused_or_load_again(chat, odd):
    await begin(chat, alice(), goblin())
    for line in ("effect Alice {} hit+1", "set Alice team {}", "spawn {}", "set Goblin squad {}"):
        await chat.say("!" + line.format(odd))
    await chat.say("!save odd")
    await chat.say("!load odd", channel="two")
    await chat.say("!start", channel="two")
    assert (await chat.session("two")).battle == (await chat.session()).battle
    file = (await chat.say("!export")).files
    assert file and (await chat.say("!load", files=file, channel="three")).status == "ok"
    if (await chat.say(f"!char Hero nicknames={odd} weapons={odd}/bow/1D6")).status == "ok":
        assert (await chat.say("!join Hero")).status == "ok"


async def test_an_awaited_defence_and_the_table_s_settings_are_saved(chat):
    await begin(chat, goblin(at="E4"), alice())
    await chat.say("!config timer 1h")
    await chat.say("!attack Alice", rolls=[1])
    await chat.say("!save blow")
    assert "saved in round 1" in (await chat.say("!load blow", channel="two")).text
    assert (await chat.say("!start", channel="two")).pings == ("alice",)
    assert (await chat.session("two")).settings.timer == 3600
    assert (await chat.say("!take", "alice", channel="two")).unit("Alice")["hp"] < 30


async def test_units_may_come_and_go_before_a_saved_battle_resumes(chat):
    await begin(chat, alice(), bob(), goblin())
    await chat.say("!save night")
    for line in ("load night", "remove Alice", "spawn Wolf wolf"):
        assert (await chat.say(f"!{line}", channel="two")).status == "ok"
    state = (await chat.say("!start", channel="two", rolls=[1])).state
    assert (state["round"], state["turn"], state["order"]) == (1, "Bob", ["Bob", "Goblin", "Wolf"])


def test_a_stored_scenario_that_no_upload_could_be_still_opens():
    text = (
        'title = "a\\u0000"\nruleset = "tactics"\n[map]\nrows = "....\\n"\n'
        '[[units]]\nname = "A1x"\nat = "A1"\nhp = 9\ncurrent_hp = 4\nriding = "Cart"\n'
        'move = "none"\neffects = [{ name = "a\\u0000b", turns = 2 }]\n'
        '[[units]]\nname = "Cart"\nat = "A1"\nhp = 5\nriding = "A1x"\n'
    )
    rider, cart = stored_scenario(text, "en").units
    assert (rider.hp, rider.max_hp, rider.move, rider.effects[0].name) == (4, 9, None, "a\0b")
    assert (rider.riding, cart.riding) == (cart.id, None)
    exported = export_scenario(stored_scenario(text, "en").changed(title=""))
    assert load_scenario(exported.encode()).units[0].effects[0].name == "a\ufffdb"


async def saved_hp(chat):
    return (await chat.say("!load Mill", channel=f"c{len(chat.history)}")).unit("Alice")["hp"]


@pytest.fixture
async def asking(saved_chat):
    await begin(saved_chat, alice(), goblin())
    await saved_chat.say("!save Mill")
    await saved_chat.say("!damage Alice 5")
    assert (await saved_chat.say("!save ｍｉｌｌ")).status == "asked"
    return saved_chat


@pytest.mark.parametrize(
    ("reply", "hp"), [("!yes", 25), ("はい", 25), ("!はい", 25), ("!no", 30), ("いいえ", 30)]
)
async def test_saving_over_a_name_takes_an_answer_even_after_a_restart(asking, reply, hp):
    await asking.restart()
    assert (await asking.say(reply)).status == "ok"
    assert (await asking.say("!yes")).status != "ok"
    assert await saved_hp(asking) == hp


async def test_only_the_asker_answers_and_a_roll_between_does_no_harm(asking):
    question = asking.history[-1]
    assert (await asking.press("yes", "alice", on=question)).status == "refused"
    assert (await asking.say("!yes", "alice")).status != "ok"
    await asking.say("!roll 1D6", "alice")
    assert await saved_hp(asking) == 30
    assert (await asking.press("yes", on=question)).status == "ok"
    assert await saved_hp(asking) == 25


@pytest.mark.parametrize("between", ["!order", 3601])
async def test_the_question_lapses(asking, between):
    question = asking.history[-1]
    await (asking.say(between) if isinstance(between, str) else asking.wait(between))
    await asking.say("はい")
    assert (await asking.press("yes", on=question)).status == "refused"
    assert await saved_hp(asking) == 30


async def test_a_ruleset_is_replaced_by_its_uploader_or_a_moderator_with_no_battle_open():
    async with Chat(concerns=concerns) as chat:
        await chat.say("!load", files=house(20))
        assert (await chat.say("!load", "eve", files=house(20))).status == "ok"
        assert (await chat.say("!load", "eve", files=house(1))).code == "not_allowed"
        assert (await chat.say("!load", files=house(21))).status == "asked"
        assert await house_hp(chat) == 20
        await chat.say("はい")
        assert await house_hp(chat) == 21
        assert (await chat.say("!load", "mod", files=house(22), moderator=True)).status == "asked"
        await chat.press("yes", "mod", moderator=True)
        assert await house_hp(chat) == 22


async def test_a_ruleset_with_no_known_uploader_is_a_moderator_s(saved_chat):
    await saved_chat.say("!load", files=house(20))
    with closing(sqlite3.connect(saved_chat.database)) as db, db:
        db.execute("UPDATE items SET keeper = NULL")
    assert (await saved_chat.say("!load", files=house(1))).code == "not_allowed"
    assert (await saved_chat.say("!load", files=house(1), moderator=True)).status == "asked"


async def test_a_stranger_cannot_save_over_an_encounter(asking):
    await asking.load(scenario(alice()), "eve", channel="two")
    assert (await asking.say("!save Mill", "eve", channel="two")).code == "not_allowed"


async def test_an_import_asks_before_it_replaces_a_character(chat):
    await chat.say("!char Mira hp=25")
    assert (await chat.say("!char", files={"a.csv": "name,hp\nmira,7\n"})).status == "asked"
    await chat.say("!no")
    assert "25" in (await chat.say("!char Mira")).text
    assert (await chat.say("!char form\nname=Mira\nmore=hp=8")).status == "asked"
    await chat.say("!char", files={"a.csv": "name,hp\nMira,7\n"})
    await chat.say("!yes")
    assert "7/7" in (await chat.say("!char Mira")).text
