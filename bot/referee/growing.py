"""What a battle has changed in the characters that a player keeps."""

from bot.access.secrecy import is_secret
from bot.formats.exporting import sheet_of
from bot.formats.units import build_unit
from bot.formats.values import Fields
from bot.language.accounting import misused
from bot.language.text import fold
from bot.model.call import Call
from bot.referee.shelves import saved_character
from engine.battle import Battle
from engine.refusal import Refusal
from engine.resting import out_of_battle
from engine.unit import Unit

_OF_THE_BATTLE = ("name", "team", "squad", "trait", "mode", "altitude")


async def grown_sheets(call: Call, name: str) -> tuple[list[Fields], bool]:
    """Those of the sender's units in the channel's newest battle, and whether any is a secret."""
    session = call.open_session or await call.archive.latest(call.message.channel)
    if session is None:
        raise Refusal("no_battle", "no_battle", prefix=call.prefix)
    battle = session.battle
    own = [u for u in battle.units if u.player == call.user and fold(name) in ("", fold(u.name))]
    kept = [(unit, old) for unit in own if (old := await saved_character(call, unit.name))]
    if not kept:
        raise misused(name, Refusal("not_understood", "nothing_to_take_up", prefix=call.prefix))
    sheets = [_grown(call, battle, unit, old) for unit, old in kept]
    return sheets, is_secret(battle, *(unit for unit, _ in kept))


def _grown(call: Call, battle: Battle, unit: Unit, old: Fields) -> Fields:
    """Only what differs is written, so the rest still suits any ruleset."""
    was = sheet_of(battle, build_unit(old, battle.rules, call.words.lang).changed(at=unit.at))
    now = sheet_of(battle, out_of_battle(unit))
    changed = {key for key in was | now if was.get(key) != now.get(key)}.difference(_OF_THE_BATTLE)
    unchanged = {key: value for key, value in old.items() if key not in changed}
    return unchanged | {key: value for key, value in now.items() if key in changed}
