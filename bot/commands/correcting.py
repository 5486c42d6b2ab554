"""The GM's corrections. Each is announced and logged, as far as it is public."""

from msgspec.structs import asdict

from bot.commands import completion
from bot.commands.audience import channel_view, leading_unit, named_unit, named_user
from bot.commands.call import Call, Outcome
from bot.commands.keywords import keyword, take_keywords
from bot.commands.posts import lines_of
from bot.commands.registry import Param, command
from bot.commands.stage import Stage
from bot.formats import fields
from bot.formats.sheet import team
from bot.formats.vocabulary import name_of
from bot.language.effects import read_effect
from bot.language.names import is_reserved, read_cell
from bot.language.text import fold
from bot.wording.units import order_lines, team_name
from engine import corrections
from engine.combat import harm
from engine.combat.strike import Term
from engine.dice.sums import parse_sum
from engine.refusal import Refusal
from engine.turns import effects
from engine.unit import Stat, Unit

_UNIT = Param("unit", complete=completion.units)
_FIELD_NAMES = completion.offering(lambda call: fields.field_names(call.words.lang))
_OPTION_NAMES = completion.offering(lambda call: fields.option_names(call.words.lang))
_OPTION_VALUES = completion.offering(
    lambda call: fields.option_values(fields.option_key(call.args))
)
_ARMOUR: tuple[Stat, ...] = ("armour", "blessing")
_ALLIED = 20
_VEILED = ("hp", "max_hp", "extra_hp", "current_hp")


@command("set", "gm", _UNIT, Param("field", complete=_FIELD_NAMES), Param("value"))
async def set_field(call: Call) -> Outcome:
    unit, rest = leading_unit(call)
    word, value = _word_and_value(call, rest, "set_how")
    key, stage = fields.field_key(word), Stage.of(call)
    if key == "player":
        after = unit.changed(player=None if keyword(value, "none") else named_user(call, value))
        value = call.message.mentions.get(after.player or "", value)
    else:
        after = fields.set_field(unit, key, value, call.battle)
    if after.name != unit.name and is_reserved(after.name):
        raise Refusal("not_understood", "reserved_name", name=after.name)
    veiled = key in _VEILED and not unit.hidden and channel_view(call.battle).by_id[unit.id].veiled
    field = name_of(key, call.words.lang)
    stage.tell(call.words("correct.set", unit=unit, field=field, value=value), unit, secret=veiled)
    if veiled:
        stage.tell(call.words("correct.set_unseen", unit=unit, field=field))
    corrections.amend(stage.play, after)
    if key == "initiative" and not unit.hidden:
        _tell_order(stage)
    return await stage.close()


def _word_and_value(call: Call, text: str, usage: str) -> tuple[str, str]:
    """`hp 5`, `hp=5` and `HP5` are all a word and a value."""
    for mark in "=＝":
        word, found, value = text.partition(mark)
        if found and len(word.split()) == 1:
            return word.strip(), value.strip()
    if len(parts := text.split(maxsplit=1)) == 2:
        return parts[0], parts[1]
    split = next((i for i, char in enumerate(text) if fold(char) in tuple("+-0123456789")), 0)
    if not split:
        raise Refusal("not_understood", usage, prefix=call.prefix)
    return text[:split], text[split:]


def _tell_order(stage: Stage) -> None:
    view = channel_view(stage.play.battle)
    if view.started:
        stage.tell(lines_of(*order_lines(view, stage.session.names, stage.words)))


@command("place", "gm", _UNIT, Param("cell"))
async def place(call: Call) -> Outcome:
    unit, rest = leading_unit(call)
    cell = read_cell(rest)
    if cell is None:
        raise Refusal("not_understood", "place_how", prefix=call.prefix)
    stage = Stage.of(call)
    corrections.place(stage.play, unit.id, cell)
    return await stage.close()


@command("damage", "gm", _UNIT, Param("amount"))
async def damage(call: Call) -> Outcome:
    """The figure is final, unless `armour` is added. A negative one heals."""
    unit, rest = leading_unit(call)
    flags, amount = take_keywords(rest, "armour")
    if not amount:
        raise Refusal("not_understood", "damage_how", prefix=call.prefix)
    rolled, stage = parse_sum(amount).roll(call.dice, secret=unit.hidden), Stage.of(call)
    if rolled.value < 0:
        harm.heal(stage.play, unit.id, -rolled.value)
    else:
        terms = tuple(
            Term(name=s, value=-unit.stat(s)) for s in _ARMOUR if flags and unit.stat(s) > 0
        )
        harm.hurt(stage.play, unit.id, rolled.value, terms, shown=rolled.shown)
    corrections.resume(stage.play)
    return await stage.close()


@command("effect", "gm", _UNIT, Param("effect"))
async def effect(call: Call) -> Outcome:
    """`effect UNIT remove NAME` lifts one."""
    unit, rest = leading_unit(call)
    lifting, text = take_keywords(rest, "remove")
    stage = Stage.of(call)
    if lifting:
        _lift(stage, unit, text)
    else:
        effects.give(stage.play, unit.id, read_effect(text))
    return await stage.close()


def _lift(stage: Stage, unit: Unit, name: str) -> None:
    named = [effect for effect in unit.effects if not name or fold(effect.name) == fold(name)]
    if not named:
        names = [effect.name for effect in unit.effects] or ["-"]
        raise Refusal("not_understood", "no_such_effect", unit=unit, name=name[:32], names=names)
    effects.lift(stage.play, unit.id, named)


@command("remove", "gm", _UNIT)
async def remove(call: Call) -> Outcome:
    unit, stage = _given_unit(call), Stage.of(call)
    stage.tell(call.words("correct.removed", unit=unit), unit)
    corrections.remove(stage.play, unit.id)
    return await stage.close()


@command("hide", "gm", _UNIT)
async def hide(call: Call) -> Outcome:
    unit, stage = _given_unit(call), Stage.of(call)
    stage.tell(call.words("correct.hidden", unit=unit), unit)
    corrections.hide(stage.play, unit.id)
    return await stage.close()


@command("reveal", "gm", _UNIT)
async def reveal(call: Call) -> Outcome:
    unit, stage = _given_unit(call), Stage.of(call)
    if not unit.hidden:
        raise Refusal("not_now", "not_hidden", unit=unit)
    stage.play.reveal(unit.id)
    return await stage.close()


def _given_unit(call: Call) -> Unit:
    if not call.args:
        raise Refusal("not_understood", "name_a_unit")
    return named_unit(call, call.args)


@command("swap", "gm", _UNIT, Param("other", complete=completion.units))
async def swap(call: Call) -> Outcome:
    first, rest = leading_unit(call)
    second, _ = leading_unit(call, rest.lstrip(",、と "))
    if first.initiative is None or second.initiative is None:
        raise Refusal("not_now", "no_initiative")
    stage = Stage.of(call)
    text = call.words("correct.swapped", unit=first, other=second)
    stage.tell(text, first, secret=second.hidden)
    corrections.swap_initiative(stage.play, first.id, second.id)
    if not (first.hidden and second.hidden):
        _tell_order(stage)
    return await stage.close()


@command(
    "rule", "gm", Param("option", complete=_OPTION_NAMES), Param("value", complete=_OPTION_VALUES)
)
async def rule(call: Call) -> Outcome:
    word, value = _word_and_value(call, call.args, "rule_how")
    key, stage = fields.option_key(word), Stage.of(call)
    rules = fields.set_option(call.battle.rules, key, value)
    old, new = (asdict(each.options)[key] for each in (call.battle.rules, rules))
    facts = {"option": name_of(key, call.words.lang), "old": old, "new": new}
    stage.tell(call.words("correct.rule", **facts))
    corrections.change_rules(stage.play, rules)
    if key == "initiative_order":
        _tell_order(stage)
    return await stage.close()


@command("ally", "gm", Param("teams"))
async def ally(call: Call) -> Outcome:
    """Makes teams allies, or with `remove` takes them out of their alliances."""
    parting, text = take_keywords(call.args.replace("、", " ").replace(",", " "), "remove")
    teams = tuple(dict.fromkeys(filter(None, map(team, text.split()[:_ALLIED]))))
    if len(teams) < (1 if parting else 2):
        raise Refusal("not_understood", "ally_how", prefix=call.prefix)
    old = call.battle.alliances
    left = (tuple(each for each in group if each not in teams) for group in old)
    joined = (*(group for group in old if not set(group) <= set(teams)), teams)[-_ALLIED:]
    stage = Stage.of(call)
    stage.play.change(alliances=tuple(g for g in left if len(g) > 1) if parting else joined)
    names = [team_name(each, call.words) for each in teams]
    stage.tell(call.words("correct.parted" if parting else "correct.allied", teams=names))
    return await stage.close()
