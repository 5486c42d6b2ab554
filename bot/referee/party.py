"""The players' units, which go on from one of a channel's battles to the next."""

from msgspec.structs import replace

from bot.access.secrecy import view_of
from bot.language.keywords import keyword
from bot.language.quoting import words_of
from bot.language.text import fold
from bot.model.call import Call
from bot.model.outcome import Note
from bot.model.session import Session
from bot.referee.change import Stage
from bot.referee.sides import is_players_side, keep_side, players_team
from engine import corrections
from engine.battle import Battle
from engine.refusal import Refusal
from engine.resting import out_of_battle
from engine.setup import add_unit, fit_to_rules
from engine.systems.registry import system_of
from engine.unit import Unit
from engine.views import View, arrival_view, public_view

_LOOKED_BACK = 10
"""Battles."""
_PLACE = ("id", "at", "facing", "initiative", "tiebreak", "ap_left", "altitude", "riding", "owner")


def party_of(battle: Battle) -> list[Unit]:
    """Those with a player, and what they ride. Where nobody has one, the players' side."""
    played = [unit for unit in battle.units if unit.player]
    if not played:
        return [unit for unit in public_view(battle).units if unit.team == players_team(battle)]
    ridden = {unit.riding for unit in played}
    mounts = (unit for unit in battle.units if unit.id in ridden and "mount" in unit.tags)
    return [*played, *(unit for unit in mounts if not unit.player)]


def without_keep(text: str) -> tuple[bool, str]:
    """Whether a line asks for the party, and the rest of it. `Old Keep` is a place."""
    words = words_of(text)
    rest = [w for w in words if not keyword(w, "carry_on") or (w == "Keep" and len(words) > 1)]
    return (True, " ".join(rest)) if len(rest) < len(words) else (False, text)


def replaced(call: Call, new: View) -> list[Unit]:
    """The players' units of the open battle that neither the new one nor a `keep` brings back."""
    if call.open_session is None or without_keep(call.line.partition("\n")[0])[0]:
        return []
    back = {(unit.name, unit.player) for unit in new.units}
    units = public_view(call.battle).units
    return [unit for unit in units if unit.player and (unit.name, unit.player) not in back]


async def last_battle(call: Call) -> Session:
    """The newest that the party was in: one that was only prepared here is passed over."""
    here = call.open_session
    if here and any(unit.player for unit in here.battle.units):
        return here
    earlier = [one for one in await call.archive.battles() if not here or one.id != here.id]
    for one in reversed(earlier[-_LOOKED_BACK:]):
        last = await call.archive.revision(one.id, one.revision)
        if party_of(view_of(last, call.user)):
            return last
    if here is None or not party_of(view_of(here, call.user)):
        raise Refusal("not_now", "no_party_to_keep", prefix=call.prefix)
    return here


def carry_on(stage: Stage, last: Session) -> None:
    """Brings in those of its party that the sender may know of."""
    play, before = stage.play, stage.play.battle
    if system_of(last.battle.rules).name != system_of(before.rules).name:
        raise Refusal("cannot", "party_rules", old=last.battle.rules.name, new=before.rules.name)
    known = view_of(last, stage.call.user).by_id
    party = [unit for unit in party_of(last.battle) if unit.id in known]
    sides = {players_team(last.battle): players_team(before)} if before.units else {}
    for unit in party:
        _arrive(stage, out_of_battle(unit).changed(team=sides.get(unit.team or "", unit.team)))
    keep_side(play, before)
    names = {user: name for user, name in last.names.items() if user in {u.player for u in party}}
    stage.session = stage.session.changed(names=names | stage.session.names)
    seen = public_view(last.battle)
    title, named = seen.title or Note("open.untitled"), [u for u in party if u.id in seen.by_id]
    stage.tell(Note("party.kept", title=title, units=named or "-"))
    came = {unit.id for unit in party}
    if left := [u for u in seen.units if u.id not in came and is_players_side(seen, u.team)]:
        stage.tell(Note("party.left", units=left))
    stage.retell_order()


def keep_settings(stage: Stage, last: Session) -> None:
    """A new table goes on as the last one was set, but NPCs wait to be set going."""
    if stage.call.open_session is None:
        stage.session = stage.session.changed(settings=replace(last.settings, auto=False))


async def has_saved_characters(call: Call, view: View) -> bool:
    """Whether any unit has the name of one that its player keeps."""
    for player in {unit.player for unit in view.units if unit.player}:
        saved = set(map(fold, await call.archive.names("character", player)))
        if any(fold(unit.name) in saved for unit in view.units if unit.player == player):
            return True
    return False


def _arrive(stage: Stage, unit: Unit) -> None:
    """An encounter that was saved with the party in it gives each their place."""
    battle = stage.play.battle
    view = arrival_view(battle, unit)
    for old in view.units:
        same_side = old.player == unit.player or old.team == unit.team
        if same_side and fold(old.name) == fold(unit.name):
            placed = unit.changed(**{key: getattr(old, key) for key in _PLACE})
            corrections.amend(stage.play, fit_to_rules(battle, placed))
            return
    corrections.admit(stage.play, add_unit(view, unit, auto_place=True))
