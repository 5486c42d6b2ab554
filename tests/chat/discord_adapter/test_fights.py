"""The demo, fought to its end through the real bot and the real commands."""

from bot.chat.discord import controls
from engine.board.cell import parse_cell
from tests.support.discord_env import Guild
from tests.support.duel import DUEL

JAPANESE = {
    "walk": "歩行",
    "run": "走行",
    "face": "向き",
    "attack": "攻撃",
    "shoot": "射撃",
    "defend": "防御",
    "end": "終了",
}
OPTIONS = {
    "walk": "cell",
    "run": "cell",
    "face": "direction",
    "attack": "target",
    "shoot": "target",
}


def user_of(guild, unit):
    players = {str(user.id): user for user in (guild.alice, guild.bob)}
    return players.get(unit.player, guild.gm)


async def approach(guild, battle, user):
    """The walk that ends nearest an enemy, of those that autocomplete offers."""
    enemies = [unit.at for unit in battle.standing if unit.team != battle.current.team]

    def distance(name):
        cell = parse_cell(name)
        return min(abs(cell.x - enemy.x) + abs(cell.y - enemy.y) for enemy in enemies)

    return f"walk {min(await guild.complete('walk', 'cell', '', user), key=distance)}"


async def fight(guild, seen, order):
    """Each unit strikes if it is offered a way, else draws nearer. `order` gives a command."""
    acted = False
    for _ in range(300):
        offered = list(seen.controls.values())
        if "finish" in offered:
            return
        battle = (await guild.session()).battle
        user = user_of(guild, battle.current)
        strikes = [command for command in offered if "attack " in command or "shoot " in command]
        if battle.defence:
            user, command = user_of(guild, battle.by_id[battle.defence.strike.target]), "defend"
        elif "yes" in offered:
            command = "yes"
        elif acted or not (strikes or "menu walk" in offered):
            command, acted = "end", False
        else:
            command, acted = strikes[0] if strikes else await approach(guild, battle, user), True
        seen = await order(user, command)
        assert seen.public, (command, seen)
        if command == "end":
            called = user_of(guild, (await guild.session()).battle.current)
            assert seen.pictures and seen.pings in ([called.id], [])
            assert seen.pings or called is guild.gm
    raise AssertionError("the fight does not end")


async def check_finished(guild):
    session = await guild.session()
    assert session.finished and len({unit.team for unit in session.battle.standing}) == 1


async def test_a_fight_by_typed_japanese_with_restarts(tmp_path):
    async with Guild(tmp_path / "gunbai.db", config={"lang": "ja"}) as guild:
        restarts = []

        async def order(user, command):
            if command == "defend" and not restarts:
                restarts.append(await guild.restart())
            steps = (step.partition(" ") for step in command.split(", "))
            line = "、".join(JAPANESE.get(verb, verb) + rest for verb, _, rest in steps)
            return await guild.say(f"！{line}", user)

        await guild.say("!デモ")
        await guild.say("!claim アリス", guild.alice)
        await guild.say("!claim ボブ", guild.bob)
        started = await guild.say("!開始")
        assert "1D100" in started.text and started.pictures
        await fight(guild, started, order)
        await guild.say("!戦闘終了")
        await check_finished(guild)
        assert [seen.all for seen in restarts] == [[]]


async def test_a_fight_by_slash_commands_and_buttons_without_the_intent():
    async with Guild(config={"message_content": False}) as guild:
        used = set()

        async def order(user, command):
            """Alice has only buttons and menus, and the others use slash commands too."""
            verb, _, rest = command.partition(" ")
            if user is not guild.alice and verb in OPTIONS and "," not in rest:
                used.add("slash")
                return await guild.slash(verb, user, **{OPTIONS[verb]: rest})
            if verb == "walk" and "," not in rest:
                assert not (await guild.press("menu walk", user)).public
            used.add(verb)
            return await guild.press(command, user)

        assert (await guild.say("!demo")).all == []
        await guild.slash("demo")
        await guild.press("claim Alice", guild.alice)
        await guild.slash("claim", guild.bob, unit="Bob")
        await fight(guild, await guild.press("start"), order)
        await guild.press("finish")
        await check_finished(guild)
        assert {"slash", "defend", "end"} <= used


async def duel(guild):
    await guild.slash("load", file=("duel.toml", DUEL.replace('player = "alice"', "").encode()))
    await guild.slash("claim", guild.alice, unit="Alice")
    return await guild.slash("start")


async def test_a_whole_turn_by_buttons_menus_and_a_form(guild):
    await duel(guild)
    await guild.press("menu walk", guild.alice)
    await guild.press("walk B2", guild.alice)
    await guild.press("menu more", guild.alice)
    await guild.fill(await guild.press("Write it out", guild.alice), guild.alice, text="face S")
    await guild.press("End turn", guild.alice)
    battle = (await guild.session()).battle
    alice = battle.units[0]
    assert (str(alice.at), str(alice.facing), battle.current.name) == ("B2", "S", "ゴブリン")


async def test_anothers_button_and_a_stale_one_are_refused_privately(guild, monkeypatch):
    monkeypatch.setattr(controls, "disabled", lambda rows: rows)  # As on a screen that lags.
    turn = await duel(guild)
    intruder = await guild.press("end", guild.bob, on=turn)
    assert (await guild.press("end", guild.alice, on=turn)).public
    stale = await guild.press("end", on=turn)
    assert all(seen.ephemeral and not seen.public for seen in (intruder, stale))
    assert (await guild.session()).battle.current.name == "ゴブリン"


async def test_a_hidden_units_move_shows_the_channel_nothing(guild):
    await duel(guild)
    await guild.slash("hide", unit="ゴブリン")
    await guild.slash("end", guild.alice)
    moved = await guild.slash("walk", cell="F2")
    assert "F2" in moved.private_text and not moved.public
    assert str((await guild.session()).battle.units[1].at) == "F2"


async def test_two_hundred_units_fit_in_discords_messages(guild):
    names = [f"*_{number:03}_*{'あ' * 25}" for number in range(200)]
    units = "".join(f"[[units]]\nname = '{name}'\n" for name in names)
    rows = "\n".join(["." * 30] * 30)
    loaded = await guild.say("!load", files={"a.toml": f"[map]\nrows = '''\n{rows}\n'''\n{units}"})
    assert loaded.pictures
    seen = await guild.say("!status")
    assert len(seen.public) <= 3 and all(len(one.content) <= 2000 for one in seen.public)
    whole = guild.read(seen.public[-1].attachments[-1]).decode()
    assert all(name in whole for name in names)
