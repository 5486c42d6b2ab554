import greenlet
import pytest

from bot.budget import Paced
from bot.formats import shipped
from bot.formats.topics import topics_of
from bot.words import words_for
from engine.movement.reach import Reach
from tests.support.scenarios import alice, begin, bob, goblin


async def test_try_previews_the_path_ap_free_attacks_and_chance(chat):
    await begin(chat, alice(), goblin(at="E4"), goblin(name="Orc", at="E9"))
    heard = await chat.say("!try walk E8, attack Orc", "alice")
    for part in ("E5→E6→E7→E8", "Free attack: Goblin", "100% to hit", "Costs 3 AP, leaving 1"):
        assert part in heard.text
    assert heard.unit("Alice")["at"] == "E5"
    assert (await chat.press("Do it", "alice")).status == "asked"


async def test_try_works_on_one_s_next_turn(chat):
    await begin(chat, alice(), bob(), goblin())
    heard = await chat.say("!try walk A6", "bob")
    assert "Allowed. Bob" in heard.text and not heard.buttons


async def test_targets_says_from_where(chat):
    await begin(chat, alice(), goblin())
    assert "from E3 (Sword 70%)" in (await chat.say("!targets", "alice")).text


async def test_why_explains_a_refusal_with_its_rule(chat):
    await begin(chat, alice(), goblin())
    await chat.say("!run H5", "alice")
    heard = await chat.say("!why", "bob")
    assert "H5 is not on one" in heard.text and "📖" in heard.text


async def test_anyone_sees_the_board_and_only_the_gm_s_own_has_secrets(chat):
    await begin(chat, alice(), goblin(hidden=True))
    assert len((await chat.say("!board all")).scene.battle.units) == 1
    assert (await chat.say("!board all", "watcher")).scene.whole
    assert str((await chat.say("!board Alice", "watcher")).scene.around) == "E5"
    for user, units in (("gm", 2), ("alice", 1)):
        (post,) = (await chat.say("!board private", user)).reply.posts
        assert (post.to, len(post.scene.battle.units)) == (user, units)


async def test_help_knows_what_the_asker_can_do(chat):
    assert "!demo" in (await chat.say("!help")).text
    await begin(chat, alice(), bob(), goblin())
    assert "not your turn" in (await chat.say("!help", "bob")).text
    assert "!next" in (await chat.say("!help")).text


@pytest.mark.parametrize("lang", ["chat", "chat_ja"])
async def test_the_examples_in_a_player_s_help_work_as_typed(lang, chat, chat_ja):
    table = chat if lang == "chat" else chat_ja
    await begin(table, alice(), goblin())
    lines = (await table.say("!help", "alice")).text.splitlines()
    examples = [line.strip() for line in lines if line.startswith("  ")]
    assert len(examples) == 3
    for example in examples:
        assert (await table.say(example, "alice", rolls=[100])).status == "ok", example
        await table.say("!undo")


@pytest.mark.parametrize("ruleset", shipped.ruleset_names())
async def test_every_topic_is_explained_by_its_first_name(chat_ja, ruleset):
    await chat_ja.say(f"!new {ruleset}")
    words = words_for("ja")
    topics = topics_of(shipped.ruleset(ruleset), words)
    assert topics
    for topic in topics:
        name = words(f"topic.{topic}.names").split()[0]
        assert (await chat_ja.say(f"!ルール {name}")).text.startswith(f"📖 {name}\n")


async def test_autocomplete_offers_legal_cells_and_visible_targets(chat):
    await begin(chat, alice(move=1), goblin(), goblin(name="Gobbo", at="A1", hidden=True))
    assert await chat.complete("walk", "cell", user="alice") == ["D5", "E4", "E6", "F5"]
    assert await chat.complete("attack", "target", "gob", user="alice") == ["Goblin"]
    assert await chat.complete("walk", "cell", user="bob") == []


async def test_targets_lists_a_weapon_once(chat):
    await begin(chat, alice(), goblin(at="E4"))
    assert (await chat.say("!targets", "alice")).text.count("from here") == 1


async def test_the_whole_map_is_shown_until_the_battle_starts(chat):
    await chat.say("!new 24x20")
    assert (await chat.say("!spawn goblin")).scene.whole
    assert not (await chat.say("!board C4")).scene.whole
    assert not (await chat.say("!start")).scene.whole


async def test_every_search_runs_where_it_can_be_paused(chat, monkeypatch):
    await begin(chat, alice(), goblin(), rows="\n".join(["." * 60] * 60))
    paced, search = [], Reach.__init__

    def noting(*args, **options):
        paced.append(isinstance(greenlet.getcurrent(), Paced))
        search(*args, **options)

    monkeypatch.setattr(Reach, "__init__", noting)
    assert await chat.complete("walk", "cell", user="alice")
    for line in ("range", "targets", "menu walk", "try walk A1", "walk BH60", "walk E4", "end"):
        await chat.say(f"!{line}", "alice")
    assert paced and all(paced)
