"""Pairs of battles that differ only in secrets give players the same replies to every command."""

import random

import pytest

import bot.table.dispatch  # noqa: F401  (registers the commands)
from bot.commands.registry import COMMANDS
from bot.formats import shipped
from tests.support import twins
from tests.support.table import Chat

_LINES = """
walk {cell}; walk F5; walk D5; run {cell}; step F5; jump E7; wait; face S; fly; land; dive;
surface; mode crawl; attack Goblin; attack Lurker; shoot Ogre; cast Ogre; heal Ali;
support Bob hit+5 2 turns; skill Rally Bob; ward radius 3 defence+5 2 turns; sense; seek; lie;
stand; equip Bow; use potion; open; close; mount Page; dismount; do shout 1; delay; end; end;
end; end; select Bob; act walk F4, attack Goblin; endphase; menu walk; menu more; yes; no;
choose 1; defend; take; admit; admit 1; undo; undo 2; redo; board; board private; board text;
board Lurker; order; range; range Goblin; zones; targets; why; try attack Goblin;
try walk {cell}; threat; status; status Goblin; status Lurker; measure Alice {cell}; join;
join Zed {cell}; join Spy team=red; claim Page; claim Lurker; claim Ogre; help; rules; roll 2D6;
counter; counter MP 5; counter Lurker MP 5; counter HP-1; param DEX 3; palette add 1D6 jab;
palette; palette jab; palette Lurker;
log; log export; log gm; replay; config; config joins open; char; gm; export; encounters;
forget; load; new nowhere 0x0; demo nothing; solo; battles; start; finish; pause; resume; next;
next; next; force walk {cell}; auto; auto; suggest; spawn name=Goblin x2;
spawn name=Imp at={cell}; place Page {cell}; set Page initiative 50; set Page size large;
damage Page 1; effect Goblin slow move-1 2 turns; remove Page; hide Ogre; reveal Goblin;
goal blue capture {cell}; goal red survive 1; goal blue defeat Goblin; goal; goal remove blue;
range Alice via F5; range Alice jump; config zones on; rule initiative sides;
swap Alice Bob; ally blue gold; paint wall {cell}; resize 9x8; rule zoc stop; save Mill;
dash; disengage; grapple Lurker; shove Goblin; ready a shot; bonus hide; standard dodge;
react attack Goblin; check stealth; savingthrow Lurker dex 10;
area circle 2 {cell}; area cone 4 north; ability; ability Alice Ball 1D6 circle 2 range 9;
cast Ball at {cell}; bestiary; bestiary ogre; learn; learn Lurker web;
simulate; title Mill;
label {cell} Well; indoors; explore; party {cell}; say Night falls.; rest; batch;
auto on; attack Goblin; attack Goblin; walk F5; walk D5; face W
"""
SAMPLES = [(line.split()[0], line.strip()) for line in _LINES.split(";")]
"""Each with its command. One that is repeated keeps the battle moving."""
GMS_OWN = {"undo", "redo", "simulate", "reveal"}
"""Only players send these. From a GM they are meant to act on secrets, or answer in private."""
LINES_A_BATTLE = 20


def test_every_command_has_a_sample():
    assert dict(SAMPLES).keys() == COMMANDS.keys()


def sender(name, session, rng):
    authority, awaited = COMMANDS[name].authority, session.awaited
    if name in GMS_OWN or rng.random() < 0.15:
        mover = session.undoable_by
        return mover if mover in twins.PLAYERS else rng.choice(twins.PLAYERS)
    if authority == "gm" or name in ("admit", "config"):
        return "gm"
    if authority == "anyone":
        return rng.choice(twins.PLAYERS)
    return (awaited and awaited.player) or "gm"


async def compare(plain, secret, line, user):
    """Gives False if the line led to a discovery, after which the battles rightly differ."""
    if user == "gm":
        await twins.end_secret_turns(plain)
        await twins.end_secret_turns(secret)
    befores = await plain.session(), await secret.session()
    without, with_them = await plain.say(f"!{line}", user), await secret.say(f"!{line}", user)
    if user != "gm":
        assert all(u.team == "blue" for u in (await secret.session()).battle.units if u.player)
    tried = twins.troops_tried(befores, await plain.session())
    if tried or await twins.discovery(secret, befores[1]):
        return False
    assert twins.got(with_them, user) == twins.got(without, user), (user, line, with_them)
    assert twins.scenes(with_them) == twins.scenes(without), (user, line)
    return True


async def play_a_pair(ruleset, lines, rng):
    """Takes lines from the list until the battle ends or something is discovered."""
    async with Chat() as plain, Chat() as secret:
        await twins.lay(plain, ruleset, hurt=0)
        await twins.lay(secret, ruleset, hurt=rng.choice((0, 1)))
        lobby = rng.choice((0, 0, 3))
        for step in range(LINES_A_BATTLE):
            if not lines or (await plain.session()).finished:
                break
            for _ in range(3 if step == 0 else rng.choice((0, 1, 1, 2))):
                if not await twins.scheme(secret, rng):
                    return
            session = await plain.session()
            if session.paused or step == lobby:
                await compare(plain, secret, "resume" if session.paused else "start", "gm")
                continue
            takes_back = session.undoable_by in twins.PLAYERS and rng.random() < 0.4
            name, line = ("undo", "undo") if takes_back else lines.pop()
            # A GM who names a hidden unit is answered in private, by design.
            names_one = "Lurker" in line or line.endswith(" Ali")  # It begins Alicia too.
            user = "alice" if names_one else sender(name, session, rng)
            if not await compare(plain, secret, line.format(cell=rng.choice(twins.CELLS)), user):
                return
        assert await twins.completions(secret, "bob") == await twins.completions(plain, "bob")
        await compare(plain, secret, "log export", "eve")


@pytest.mark.parametrize("ruleset", shipped.ruleset_names())
async def test_secrets_change_nothing_that_players_get(ruleset):
    rng = random.Random(f"{ruleset} 0")
    lines = list(SAMPLES)
    rng.shuffle(lines)
    while lines:
        await play_a_pair(ruleset, lines, rng)


async def test_the_comparison_notices_what_is_not_secret():
    async with Chat() as plain, Chat() as secret:
        await twins.lay(plain, "tactics", hurt=0)
        await twins.lay(secret, "tactics", hurt=9)
        with pytest.raises(AssertionError):
            await compare(plain, secret, "status Goblin", "alice")


async def test_the_gm_s_schemes_do_leave_hidden_units(chat):
    await twins.lay(chat, "tactics", hurt=0)
    for seed in range(3):
        assert await twins.scheme(chat, random.Random(seed))
    assert any(unit.hidden for unit in (await chat.session()).battle.units)
