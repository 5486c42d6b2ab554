"""Stat blocks in the layouts of 2014 and 2024, as copied from a web page, Markdown or a PDF."""

import re

from bot.formats.statblocks.block import ABILITIES, SIZES, Block, Entry, Section
from bot.formats.statblocks.prose import tidy

_SIZE = "|".join(SIZES)
_KIND = re.compile(
    rf"({_SIZE})(?: or (?:{_SIZE}))? ([a-z][^,(.]*)(\([^)]*\))?(?:, ?([^.]*))?", re.I
)
_ARMOUR = re.compile(r"(?:armou?r class|ac)\b:? ?(?:\d|$)", re.IGNORECASE)
_HIT_POINTS = re.compile(r"(?:hit points|hp)\b:? ?(?:\d|$)", re.IGNORECASE)
_LABEL = re.compile(
    r"(armou?r class|ac|hit points|hp|initiative|speed|saving throws|saves|skills|senses|languages"
    r"|(?:damage |condition )?(?:vulnerabilit|immunit)(?:y|ies)|(?:damage )?resistances?"
    r"|challenge(?: rating)?|cr|proficiency bonus|gear|habitat|treasure)\b(?!\.):? ?",
    re.IGNORECASE,
)
_SAME_LINE = re.compile(
    r" (?=Initiative:? [+-]|Proficiency Bonus:? \+|(?:HP|Hit Points|Speed):? \d)"
)
_SCORES = re.compile(rf"(?:(?:{'|'.join(ABILITIES)}|mod|save|ability|score)\b|[-+\d() ])+", re.I)
_SECTIONS: dict[str, Section] = {
    "traits": "trait",
    "actions": "action",
    "bonus actions": "bonus",
    "reactions": "reaction",
    "legendary actions": "legendary",
    "mythic actions": "legendary",
    "lair actions": "lair",
}
_TITLE = re.compile(
    r"([A-Z][\w'/-]*(?: (?:[A-Z][\w'/-]*|of|the|and|or|in|to|a|with|from)){0,5}(?: ?\([^)]*\))?)"
    r"(?:\.(?: |$)|: (?=Melee|Ranged))(.*)"
)
_NUMBERS = {"hp": "hp", "hit points": "hp", "initiative": "initiative"} | dict.fromkeys(
    ("ac", "armor class", "armour class"), "armour_class"
)
_LONGEST_LINE = 5000
_HEADING = 4
"""Lines from a size to the hit points."""


def is_stat_block(text: str) -> bool:
    """A roster may have columns for AC and HP, but no line that begins with the one's figure."""
    lines = _lines(text)
    return any(_begins(lines, at) for at in range(1, len(lines)))


def blocks_in(text: str) -> list[list[str]]:
    """The lines of each stat block. What comes before the first goes to its end, as text."""
    lines = _lines(text)
    starts: list[int] = []
    for at in range(1, len(lines)):
        if _begins(lines, at) and (not starts or at - starts[-1] > _HEADING):
            starts.append(at - 1)
    blocks = [lines[a:b] for a, b in zip(starts, [*starts[1:], None], strict=False)]
    if starts and starts[0]:
        blocks[0] += ["Traits", *lines[: starts[0]]]
    return blocks


def _begins(lines: list[str], at: int) -> bool:
    """Whether this is the line under a name: a size and a type, or else the armour class."""
    near = (part for line in lines[at : at + _HEADING] for part in _SAME_LINE.split(line))
    if _KIND.fullmatch(lines[at]):
        return any(_ARMOUR.match(line) or _HIT_POINTS.match(line) for line in near)
    return bool(_ARMOUR.match(lines[at])) and any(map(_HIT_POINTS.match, near))


def _lines(text: str) -> list[str]:
    return [line for raw in text.splitlines() if (line := _plain(raw))]


def _plain(line: str) -> str:
    text = tidy(line[:_LONGEST_LINE].replace("|", " ")).lstrip("#>•· ").removeprefix("- ")
    return text if text.strip(":- ") else ""


def read_block(lines: list[str]) -> Block:
    block, rest = Block(name=_name(lines[0])), lines[1:]
    if rest and (kind := _KIND.fullmatch(rest[0])):
        block.size, block.creature = kind[1], kind[2].strip()
        head = next((at for at, line in enumerate(rest) if _LABEL.match(line)), 1)
        block.facts["Alignment"] = " ".join([kind[4] or "", *rest[1:head]]).strip()
        rest = rest[head:]
    figures, scores, body = _head(rest)
    _read_scores(scores, block)
    for label, value in figures.items():
        _read_figure(label, value.strip(), block)
    block.entries = _entries(body)
    return block


def _name(line: str) -> str:
    return line.title() if line.isupper() else line


def _head(lines: list[str]) -> tuple[dict[str, str], str, list[str]]:
    """The labelled figures, the table of abilities, and the lines that follow them."""
    figures: dict[str, str] = {}
    scores, label = "", ""
    for at, whole in enumerate(lines):
        if whole.lower().rstrip(":") in _SECTIONS:
            return figures, scores, lines[at:]
        for line in _SAME_LINE.split(whole):
            awaited = label and not figures[label]
            if (match := _LABEL.match(line)) and match[1].lower() not in figures:
                label = match[1].lower()
                figures[label] = line[match.end() :]
            elif not awaited and _SCORES.fullmatch(line) and (scores or line[0].isalpha()):
                after_table = label and len(re.findall(r"(?<![-+\d])\d+", scores)) >= len(ABILITIES)
                if after_table and not re.search("[a-z]", line, re.IGNORECASE):
                    figures[label] += f" {line}"
                else:
                    scores, label = f"{scores} {line}", ""
            elif label and (awaited or not _TITLE.match(line)) and not _ends_head(label, figures):
                figures[label] += f" {line}"
            else:
                return figures, scores, lines[at:]
    return figures, scores, []


def _ends_head(label: str, figures: dict[str, str]) -> bool:
    return label.startswith(("challenge", "cr", "proficiency")) and bool(figures[label])


def _read_scores(text: str, block: Block) -> None:
    """Scores have no sign. In the layout of 2024 a modifier and a save follow each."""
    rows = re.findall(r"(?<![-+\d(])(\d+)(?: ?\([^)]*\)| ([-+]\d+)(?: ([-+]\d+))?)?", text)
    names = re.findall("|".join(ABILITIES), text.lower())
    if len(rows) == len(names):
        for name, (score, _, save) in zip(names, rows, strict=True):
            block.abilities[name] = score
            block.saves |= {name: save} if save else {}
    elif len(figures := re.findall(r"[-+]?\d+", text)) == 3 * len(names):
        # A PDF may lose the sign of a save.
        block.abilities = dict(zip(names, figures[::3], strict=True))
        block.saves = dict(zip(names, figures[2::3], strict=True))


def _read_figure(label: str, value: str, block: Block) -> None:
    first = re.split(r"[ (]|,(?!\d{3})", value)[0]
    bonuses = {
        name.strip().lower(): bonus.replace(" ", "")
        for name, bonus in re.findall(r"([A-Za-z][A-Za-z ]{1,20})([-+] ?\d+)", value)
    }
    if label in _NUMBERS:
        setattr(block, _NUMBERS[label], first)
    elif label in ("speed", "senses"):
        setattr(block, label, value)
    elif label == "skills":
        block.skills |= bonuses
    elif label.startswith("sav"):
        block.saves |= {name[:3]: bonus for name, bonus in bonuses.items()}
    elif "vulnerab" in label:
        block.vulnerabilities = value
    elif "resist" in label:
        block.resistances = value
    elif "immun" in label:
        block.immunities += f"; {value}"
    else:
        block.facts["Challenge" if label == "cr" else label.title()] = value


def _entries(lines: list[str]) -> list[Entry]:
    """A title begins an entry only where a sentence may begin: a PDF breaks lines anywhere."""
    found: list[tuple[Section, str, list[str]]] = []
    section: Section = "trait"
    fresh = True
    for line in lines:
        if heading := _SECTIONS.get(line.lower().rstrip(":")):
            section, fresh = heading, True
            continue
        title = _TITLE.match(line)
        if title and (fresh or _may_follow(found[-1][2][-1], title)):
            found.append((section, title[1], [title[2]]))
        elif fresh:
            found.append((section, "", [line]))
        else:
            found[-1][2].append(line)
        fresh = False
    return [Entry(kind, title, _unwrapped(text)) for kind, title, text in found]


def _may_follow(before: str, title: re.Match[str]) -> bool:
    ended = before.endswith((".", ")", "!", '"'))
    listed = re.search(r"(?:will|day|each|slots?\)|will\)):", before, re.IGNORECASE)
    return bool(ended or (listed and title[2]) or title[2].startswith(("Melee", "Ranged")))


def _unwrapped(lines: list[str]) -> str:
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])(?!foot|long|wide|radius)", "", "\n".join(lines))
    return text.replace("-\n", "-").replace("\n", " ")
