"""Adding the spellbook's spells to a unit's sheet."""

import re

import msgspec

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats import spellbook
from bot.formats.problems import each_of
from bot.language.keywords import without_particles
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from bot.referee import bestiary
from bot.referee.bearers import named_or_own, which_unit
from bot.referee.change import Stage
from engine.counters import spelling
from engine.refusal import Refusal
from engine.unit import Unit, Weapon

_BETWEEN = re.compile(r"[,、，]| and |(?<=[ァ-ヶー])と")
_SPELLS = completion.offering(lambda call: spellbook.names(call.words.lang))


@command("learn", "anyone", completion.ANY_UNIT, Param("spell", required=False, complete=_SPELLS))
async def learn(call: Call) -> Outcome:
    if not call.args:
        listed = Note("learn.list", names=spellbook.names(call.words.lang))
        return said(listed, Note("learn.how", prefix=call.prefix), to="sender")
    units, text = named_or_own(call, call.args)
    if not bestiary.is_in_play(call):
        raise Refusal("cannot", "learn_ruleset", prefix=call.prefix)
    if call.battle.started and not call.is_gm:
        raise Refusal("not_allowed", "learn_in_fight")
    if len(units) > 1:
        return which_unit(call, units, "learn", text)
    spells = [name for part in _BETWEEN.split(text) if (name := without_particles(part))]
    if not spells:
        raise Refusal("not_understood", "learn_what", prefix=call.prefix)
    unit, stage = _taught(call, units[0], spells), Stage.of(call)
    stage.undoable = True
    stage.play.battle = stage.play.battle.with_units(unit)
    keys = set(map(spellbook.key_of, spells))
    new = [weapon for weapon in unit.weapons if spellbook.key_of(weapon.name) in keys]
    told = Note("learn.learnt", unit=unit, names=[weapon.name for weapon in new])
    stage.tell(told, unit, figures=True, cover=Note("sheet.changed", unit=unit))
    for weapon in new:
        for slot in (name for name in weapon.cost if not spelling(name, unit.counters)):
            facts = {
                "name": weapon.name,
                "slot": call.words.term("counter", slot),
                "prefix": call.prefix,
            }
            stage.tell(Note("learn.no_slot", unit=unit, **facts), unit, figures=True)
    return stage.close()


def _taught(call: Call, unit: Unit, spells: list[str]) -> Unit:
    sheet = msgspec.to_builtins(unit)
    try:
        fields = spellbook.learnt(sheet, spells, call.words.lang)
    except Refusal as refusal:
        cause = each_of(refusal)[0]
        code = "not_understood" if cause.code == "bad_file" else cause.code
        raise Refusal(code, cause.reason, **cause.facts) from None
    weapons = msgspec.convert(fields["weapons"], tuple[Weapon, ...])
    return unit.changed(weapons=weapons, traits=tuple(fields["traits"]))
