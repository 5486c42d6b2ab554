"""What each team must do to win."""

import re
from collections.abc import Iterable
from itertools import product

from bot.access.authority import check_gm, named_unit
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats.goals import KINDS
from bot.formats.sheet import team as read_team
from bot.language.accounting import misused, shortened
from bot.language.keywords import keyword, spelling, whole_number, without_particles
from bot.language.names import match_units
from bot.language.places import place_at
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, refused, said
from bot.referee.change import Stage
from bot.referee.sides import players_team, team_meant
from bot.words import LANGS, words_for
from engine import limits
from engine.battle import Battle, Goal
from engine.board.cell import Cell
from engine.refusal import Refusal
from engine.setup import off_board
from engine.views import gm_view, public_view

_AFTER_TEAM = re.compile(r"(?:陣営|チーム|軍)?[はがの:：]?$")
_ROUND_WORDS = re.compile(r"\b(?:for|until|rounds?|turns?)\b|ラウンド|ターン|まで|第|目|間")
_LONGEST_KIND = 5
"""Of the Japanese words, which may be joined to their value."""


def _teams(battle: Battle) -> list[str]:
    return list(dict.fromkeys(unit.team for unit in battle.units if unit.team))


def _first_words(call: Call) -> Iterable[object]:
    teams = _teams(public_view(call.battle))
    named = (call.words.entries.get(f"team.named.{team}", team) for team in teams)
    return (*named, spelling("remove", call.words))


_KINDS = completion.offering(lambda call: (spelling(f"goal_{k}", call.words) for k in KINDS))


@command(
    "goal",
    "anyone",
    Param("goal_team", required=False, complete=completion.offering(_first_words)),
    Param("goal_kind", required=False, complete=_KINDS),
    Param("goal_value", required=False, complete=completion.units),
)
async def goal(call: Call) -> Outcome:
    words = call.args.split()
    if not words or keyword(call.args, "list"):
        return _listed(call)
    check_gm(call)
    removing = keyword(words[0], "remove") or (len(words) > 1 and keyword(words[-1], "remove"))
    if removing:
        words = words[1:] if keyword(words[0], "remove") else words[:-1]
        if keyword(" ".join(words), "all"):
            return _remove(call, call.battle.goals)
    if not words:
        raise _usage(call)
    team, rest = _leading_team(call, words)
    known = _teams(public_view(call.battle))
    try:
        return _for_team(call, team, rest, removing=bool(removing))
    except Refusal as refusal:
        if team in known:
            raise
        return refused(refusal, to="sender")  # Whether it has hidden units is a secret.


def _listed(call: Call) -> Outcome:
    public, how = public_view(call.battle).goals, Note("goal.how", prefix=call.prefix)
    outcome = said(shows.Goals(), Note("goal.rout" if public else "goal.none"))
    if not call.is_gm:
        return outcome
    outcome = outcome.telling(how, shows.GoalMenu())
    if public != call.battle.goals:
        return outcome.telling(Note("goal.all"), shows.Goals(), to="sender")
    return outcome


def _for_team(call: Call, team: str, text: str, *, removing: bool) -> Outcome:
    battle, (kind, value) = call.battle, _kind_and_value(call, text)
    if removing:
        meant = _read(call, team, kind, value) if kind and value else None
        own = (g for g in battle.goals if g.team == team and kind in (None, g.kind))
        return _remove(call, tuple(g for g in own if meant in (None, g)))
    # A GM prepares the players' goal before any of them has joined.
    if team not in _teams(battle) and team != players_team(battle):
        raise Refusal("not_understood", "goal_team", team=shows.Team(team))
    if kind is None:
        ask = Note("goal.which", team=shows.Team(team), prefix=call.prefix)
        public = team in _teams(public_view(battle))
        return said(ask, shows.GoalMenu(team), to="table" if public else "sender")
    return _add(call, _read(call, team, kind, value))


def _add(call: Call, new: Goal) -> Outcome:
    battle, stage = call.battle, Stage.of(call)
    if new.survive and new.survive < battle.round:
        raise Refusal("not_now", "goal_past", round=new.survive, now=battle.round)
    target = battle.by_id.get(new.defeat or 0)
    if target and target.team and battle.allied(target.team, new.team):
        raise Refusal("cannot", "goal_own_side", unit=target)
    goals = tuple(dict.fromkeys((*battle.goals, new)))
    if len(goals) > limits.GOALS:
        raise Refusal("too_big", "too_many_goals", limit=limits.GOALS)
    stage.play.change(goals=goals)
    secret = new not in public_view(stage.play.battle).goals
    stage.tell(Note("goal.set", goal=shows.GoalLine(new)), secret=secret)
    return stage.close()


def _remove(call: Call, gone: tuple[Goal, ...]) -> Outcome:
    battle, stage = call.battle, Stage.of(call)
    if not gone:  # In private, as is the removal of one that the channel does not know of.
        return refused(Refusal("not_now", "no_such_goal", prefix=call.prefix), to="sender")
    public = (*public_view(battle).goals, battle.won)
    for each in gone:
        stage.tell(Note("goal.removed", goal=shows.GoalLine(each)), secret=each not in public)
    kept = tuple(each for each in battle.goals if each not in gone)
    stage.play.change(goals=kept, won=None if battle.won in gone else battle.won)
    return stage.close()


def _usage(call: Call) -> Refusal:
    return misused(call.args, Refusal("not_understood", "goal_how", prefix=call.prefix))


def _leading_team(call: Call, words: list[str]) -> tuple[str, str]:
    """A team's name may be of several words, and have 陣営 or a particle joined to it."""
    known = {*_teams(call.battle), *(each.team for each in call.battle.goals)}
    for count in range(min(len(words), limits.NAME_LENGTH), 0, -1):
        typed = " ".join(words[:count])
        for name in (typed, _AFTER_TEAM.sub("", typed)):
            if 0 < len(name) <= limits.NAME_LENGTH and (team := _team(call, name)) in known:
                return team, " ".join(words[count:])
    first, *rest = words
    for end in range(min(len(first) - 1, limits.NAME_LENGTH), 0, -1):  # Japanese needs no space.
        name = _AFTER_TEAM.sub("", first[:end])
        if name and not first[end].isascii() and (team := _team(call, name)) in known:
            return team, " ".join((first[end:], *rest))
    team = _team(call, words[0][: limits.NAME_LENGTH])
    if team is None or _kind(words[0]):
        raise _usage(call)
    return team, " ".join(words[1:])


def _team(call: Call, name: str) -> str | None:
    return team_meant(call.battle, read_team(name))


def _kind(word: str) -> str | None:
    found = keyword(word, *(f"goal_{kind}" for kind in KINDS))
    return found and found.removeprefix("goal_")


def _as_listed(text: str) -> tuple[str, str] | None:
    """A goal in the words in which it is listed: `hold 2 bases`, 「拠点を2個確保」."""
    for lang, kind in product(LANGS, ("bases", "survive")):
        wording = words_for(lang)(f"goal.task.{kind}", value="@").removesuffix("s")
        if found := re.fullmatch(re.escape(wording).replace("@", "(.+)") + "s?", text, re.I):
            return kind, found[1]
    return None


def _kind_and_value(call: Call, text: str) -> tuple[str | None, str]:
    """`capture G2`, 「占領G2」 and 「G2を占領」."""
    if not text:
        return None, ""
    if listed := _as_listed(text):
        return listed
    first, *_ = words = text.split()
    if kind := _kind(first):
        return kind, " ".join(words[1:])
    if kind := _kind(words[-1]):
        return kind, " ".join(words[:-1])
    for length in range(_LONGEST_KIND, 0, -1):
        if not text[-length:].isascii() and (kind := _kind(text[-length:])):
            return kind, text[:-length].strip()
        if not text[:length].isascii() and (kind := _kind(text[:length])):
            return kind, text[length:].strip()
    raise _usage(call)


def _read(call: Call, team: str, kind: str, value: str) -> Goal:
    battle, bare = call.battle, without_particles(value)
    if kind == "bases":
        if not battle.bases:
            raise Refusal("not_now", "goal_no_bases", prefix=call.prefix)
        most = len(battle.bases)
        every = not bare or keyword(bare, "all")
        return Goal(team=team, bases=most if every else whole_number(bare, 1, most))
    if not value:
        raise _usage(call)
    if kind == "capture":
        return Goal(team=team, capture=_cell(call, value, bare))
    if kind == "defeat":
        whole = match_units(value, gm_view(battle))
        name = value if whole else value.removeprefix("the ").removesuffix("を").strip() or value
        return Goal(team=team, defeat=named_unit(call, name).id)
    return Goal(team=team, survive=whole_number(_ROUND_WORDS.sub("", bare), 1, limits.ROUNDS))


def _cell(call: Call, *spellings: str) -> Cell:
    for text in map(fold, spellings):
        found = place_at(text, 0, call.battle.board)
        if found and found[0] == len(text):
            if found[1] not in call.battle.board:
                raise off_board(call.battle, found[1])
            return found[1]
    raise Refusal("not_understood", "goal_cell", text=shortened(spellings[0]))
