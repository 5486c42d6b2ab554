"""BCDice's commands, common or a game's own: which one a line is, and whether chat means it."""

import re
from dataclasses import dataclass, replace

from engine import limits
from engine.dice.choice import read_choice
from engine.dice.command import Command
from engine.dice.cup import Cup, check_throws
from engine.dice.games.registry import SYSTEMS
from engine.dice.games.system import GameDice
from engine.dice.lexer import Tokens, narrow, spelt_plainly, whole_number
from engine.dice.pools import read_exploding, read_pool, read_rerolling
from engine.dice.rolling import Dice
from engine.dice.spacing import split_comment
from engine.dice.totals import TwoDigits, read_calculation, read_total
from engine.refusal import Refusal

_REPEAT = re.compile(r"(?i)(S?)(?:REPEAT|REP|X)([0-9]+)(?:\s+|$)")
_CHOICE = re.compile(r"(?i)(S?)CHOICE([0-9]*)(?=[\[(\s]|$)")
_D66 = re.compile(r"(?ai)(S?)D66([ASDN]?)")
_POOLS = {"B": read_pool, "R": read_rerolling, "U": read_exploding}

_DICE_LIKE = re.compile(r"(?i)^S?C\(|[0-9)][DBRU]|^S?\(*D[0-9(]|[-+*/]D[0-9]")
# Valid dice that are as likely to be something else: "3D", a cell, a path of cells, C4-2.
_AMBIGUOUS = re.compile(r"(?i)S?(?:[0-9]+D|[-+(]*D[0-9]+(?:[-+]D[0-9]+)*\)*|C[^(].*)")
_CELL_LIKE = re.compile(r"[A-Z][0-9]+")
_SPACED_OPTIONS = 4
_SPACED_OPTION = re.compile(r"[@$]\s*[-+~]*[0-9]|\[[0-9, ]+\]|\([-+0-9, ]+\)")


@dataclass(frozen=True)
class Roll:
    command: Command
    secret: bool
    comment: str
    repeats: int | None = None

    def roll(self, dice: Dice) -> str:
        """The result as BCDice writes it.

        Refuses a divisor that comes up zero, and rerolls that outrun the limit.
        """
        cup = Cup(dice, self.secret)
        if self.repeats is None:
            return self.command.roll(cup)
        return "\n\n".join(f"#{n + 1}\n{self.command.roll(cup)}" for n in range(self.repeats))


def parse_roll(text: str, system: GameDice | None = None) -> Roll:
    """Reads one command and its comment, checking the limits before any die is rolled."""
    if len(text) > limits.MESSAGE_LENGTH:
        raise Refusal("too_big", "dice_too_long", limit=limits.MESSAGE_LENGTH)
    text = text.strip()
    repeat = _REPEAT.match(narrow(text))
    roll = _repeated(repeat, text[repeat.end() :], system) if repeat else _single(text, system)
    check_throws(roll.command.throws * (roll.repeats or 1))
    return roll


def is_bare_roll(text: str, system: GameDice | None = None, *, cells: bool = True) -> bool:
    """Whether a chat line with no prefix is plainly dice, and not a cell or talk.

    Dice past a limit count, so that the player is told the limit, and so do the system's
    tables. K20 is a cell, unless the caller knows that no `cells` can be meant.
    """
    line = _unrepeated(text)
    if system:
        word, secret, comment = _split_for(system, line)
        if len(word) <= 2 and word.isalpha() and comment and comment.isascii():
            return False  # "cc me on that" is talk.
        if system.knows(word):
            return secret or not (cells and _CELL_LIKE.fullmatch(word))
        if system.is_table(word):
            return True
    if not line or not _looks_like_dice(line):
        return False
    try:
        parse_roll(text, system)
    except Refusal as refusal:
        return refusal.code == "too_big" and refusal.reason != "dice_too_long"
    return True


def systems_for(text: str) -> list[str]:
    """The ids of the game systems of which this line is a check."""
    line = _unrepeated(text)
    return [name for name, game in SYSTEMS.items() if game.knows(_split_for(game, line)[0])]


def _unrepeated(text: str) -> str:
    line = narrow(text[: limits.MESSAGE_LENGTH]).strip()
    repeat = _REPEAT.match(line)
    return line[repeat.end() :] if repeat else line


def _split_for(system: GameDice, text: str) -> tuple[str, bool, str]:
    """The command as a system's patterns spell it, whether it is secret, and the comment."""
    typed, comment = split_comment(text)
    spelt = spelt_plainly(typed)
    word = spelt.removeprefix("S")
    secret = word != spelt
    # The @9 of "K20 @9" would be a comment to the common commands.
    for _ in range(_SPACED_OPTIONS):
        if not _SPACED_OPTION.match(narrow(comment)):
            break
        option, rest = split_comment(comment)
        if not system.knows(longer := word + spelt_plainly(option)):
            break
        word, comment = longer, rest
    return word, secret, comment


def _looks_like_dice(line: str) -> bool:
    if choice := _CHOICE.match(line):
        # "choice is yours" is a valid command, so the spaced form needs its S or its number.
        return any(choice.groups()) or line.startswith(("[", "("), choice.end())
    word, _ = split_comment(line[: limits.MESSAGE_LENGTH])
    return bool(
        _D66.fullmatch(word) or (_DICE_LIKE.search(word) and not _AMBIGUOUS.fullmatch(word))
    )


def _repeated(repeat: re.Match[str], body: str, system: GameDice | None) -> Roll:
    times = whole_number(repeat[2])
    if not 1 <= times <= limits.REPEATS:
        raise Refusal(
            "too_big" if times else "not_understood", "dice_repeat_count", limit=limits.REPEATS
        )
    if _REPEAT.match(narrow(body)):
        raise Refusal("not_understood", "dice_repeat_nested")
    roll = _single(body, system)
    return replace(roll, secret=roll.secret or bool(repeat[1]), repeats=times)


def _single(text: str, system: GameDice | None) -> Roll:
    if not text:
        raise Refusal("not_understood", "dice_missing")
    if system:
        word, secret, comment = _split_for(system, text)
        if command := system.read(word):
            return Roll(command, secret, comment)
        if system.is_table(word):
            raise Refusal("not_understood", "dice_table_left_out", name=word[:40], system=system.id)
    try:
        return _common(text, system)
    except Refusal:
        if others := systems_for(text):
            name = split_comment(text)[0][:40]
            raise Refusal("not_understood", "dice_system_off", name=name, systems=others) from None
        raise


def _common(text: str, system: GameDice | None) -> Roll:
    if start := _CHOICE.match(narrow(text)):
        choice, comment = read_choice(whole_number(start[2] or "1"), text[start.end() :])
        return Roll(choice, bool(start[1]), comment)
    word, comment = split_comment(text)
    if d66 := _D66.fullmatch(narrow(word)):
        return Roll(TwoDigits(d66[2].upper()), bool(d66[1]), comment)
    tokens = Tokens(word)
    secret = bool(tokens.accept("S"))
    read = read_calculation if tokens.accept("C") else _POOLS.get(tokens.after_term())
    command = read(tokens) if read else _total(tokens, system)
    tokens.expect_end()
    return Roll(command, secret, comment)


def _total(tokens: Tokens, system: GameDice | None) -> Command:
    if system is None:
        return read_total(tokens)
    total = read_total(tokens, system.sides)
    return system.judge(total) if system.judge else total
