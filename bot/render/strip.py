"""The strip under the map: the units in view in turn order, with their HP and their states."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.render.badges import Badge
from bot.render.cache import CARDS, SPRITES
from bot.render.gauges import GRAVE, HURT
from bot.render.lettering import caption, centred, lettering, shortened
from bot.render.palette import BACKDROP, BLACK, GOLD, MINT, RED, TEXT, WHITE, Colour, mix
from bot.render.photos import Images
from bot.render.pieces import Piece
from bot.render.sprite import Pen, Sprite, Stamp, flattened
from bot.render.tokens import likeness_of, state_of, token
from bot.render.units import Cast
from bot.scene import Theme
from engine.unit import Unit

_ROWS = 3
_COLUMN, _ROW, _TOKEN = 8.6, 2.7, 2.2
"""In heights of text."""
_MOST_BADGES = 6
_SCRATCHED = mix(MINT, WHITE, 0.55)


class _Card(NamedTuple):
    piece: Piece
    column: int
    row: int
    span: int
    """Columns: a unit in many states takes two."""


class Strip:
    def __init__(self, cast: Cast, images: Images, reserved: int) -> None:
        """`reserved` pixels on the right are the locator's."""
        self._cast, self._images, self._text = cast, images, cast.sheet.text
        sheet, text = cast.sheet, cast.sheet.text
        self._left, self._line = sheet.margin // 4, round(text * _ROW)
        room = sheet.width - 2 * self._left - (reserved + text // 2 if reserved else 0)
        self._columns = max(1, int(room / (text * _COLUMN)))
        self._width, self._size = room // self._columns, 2 * round(text * _TOKEN / 2)
        self._cards = self._dealt()
        self.others = len(cast.pieces) - len(self._cards)
        """How many units in view have no place in it."""
        rows = self._cards[-1].row + 1 if self._cards else 0
        self.bottom = sheet.height + rows * self._line
        self.tops = range(sheet.height, self.bottom + 1, self._line)
        """Of its rows, and of what comes after them."""
        self.badges = [badge for card in self._cards for badge in self._badges(card.piece)]

    def _badges(self, piece: Piece) -> list[Badge]:
        badges = self._cast.badges.get(piece.unit.id, [])
        kept = sorted(badges, key=lambda badge: not badge.vital)[:_MOST_BADGES]
        return [badge for badge in badges if badge in kept]

    def _dealt(self) -> list[_Card]:
        """If not all fit, those that matter most do."""
        cast, places = self._cast, _ROWS * self._columns
        order = {unit: place for place, unit in enumerate(cast.scene.battle.order)}
        pieces = list(cast.pieces.values())
        kept = self._by_interest()[:places] if len(pieces) > places else pieces
        kept.sort(key=lambda piece: (order.get(piece.unit.id, len(order)), piece.unit.id))
        cards, row, column = [], 0, 0
        for piece in kept:
            span = min(self._columns, 1 if len(self._badges(piece)) <= 2 else 2)
            if column + span > self._columns:
                row, column = row + 1, 0
            cards.append(_Card(piece, column, row, span))
            column += span
        return cards

    def _by_interest(self) -> list[Piece]:
        cast = self._cast
        marked = [cast.current, cast.focus, *(piece for piece, _ in cast.damage), *cast.caught]
        marked += (piece for piece, _ in cast.targets)
        ids = [piece.unit.id for piece in marked if piece]
        middle = cast.focus or next(iter(cast.pieces.values()))

        def interest(piece: Piece) -> tuple[int, bool, int]:
            unit, gap = piece.unit, max(abs(piece.x - middle.x), abs(piece.y - middle.y))
            return ids.index(unit.id) if unit.id in ids else len(ids), unit.down, gap

        return sorted(cast.pieces.values(), key=interest)

    def stamps(self) -> Iterator[Stamp]:
        cast, text, size, theme = self._cast, self._text, self._size, self._cast.sheet.theme
        for piece, column, row, span in self._cards:
            left, width, gap = self._left + column * self._width, span * self._width, text // 4
            middle = cast.sheet.height + row * self._line + self._line // 2
            if piece is cast.current:
                frame = _frame(width - 2, self._line - 2, text, theme)
                yield (frame, left + width // 2, middle)
            unit, likeness = piece.unit, likeness_of(piece, self._images, size, text)
            face = token(likeness, piece.livery, size, state_of(unit), text)
            yield (face, left + gap + size // 2, middle)
            facts = _Facts(unit.name, piece.label, *self._health(unit), tuple(self._badges(piece)))
            lines = _lines(facts, text, width - size - 3 * gap, theme)
            yield (lines, left + size + 2 * gap, middle)

    def _health(self, unit: Unit) -> tuple[str, Colour | None]:
        if not self._cast.gauged:
            return str(unit.at), None
        most = max(1, unit.max_hp if unit.veiled else unit.stat("max_hp"))
        figure = f"{unit.hp}/{most}+{unit.extra_hp}" if unit.extra_hp else f"{unit.hp}/{most}"
        share = unit.hp / most
        fill = _SCRATCHED if share > HURT else GOLD if share > GRAVE else RED
        figure = self._cast.words(f"hp_band.{unit.hp}") if unit.veiled else figure
        return figure, fill if 0 < share < 1 else None


class _Facts(NamedTuple):
    name: str
    label: str
    health: str
    wound: Colour | None
    badges: tuple[Badge, ...]


@CARDS.keep
def _lines(facts: _Facts, size: int, width: int, theme: Theme) -> Sprite:
    """A name over HP and badges, placed by the middle of their left side."""
    name, drop = caption(_name(facts, size, width), size, theme, width), size * 3 // 5
    badges = [badge.sprite(size * 14 // 15) for badge in facts.badges]
    room = max(2 * size, width - sum(badge.width + 2 for badge in badges))
    if facts.wound:
        health = _figure(facts.health, size, facts.wound, room, theme)
    else:
        health = caption(facts.health, size, theme, room)
    stamps, x = [(name, name.anchor[0], -drop)], 0
    for sprite in (health, *badges):
        stamps.append((sprite, x + sprite.anchor[0], drop - 1))
        x += sprite.width + (size // 4 if sprite is health else 2)
    return flattened(stamps, BACKDROP[theme])


def _name(facts: _Facts, size: int, width: int) -> str:
    """One that is cut short may lose what tells it apart, so its tag leads it."""
    name = shortened(facts.name, size, width)
    if name.startswith(facts.label) or (name and not name.endswith("…")):
        return name
    return shortened(f"{facts.label} {facts.name}", size, width)


@SPRITES.keep
def _figure(text: str, size: int, fill: Colour, room: int, theme: Theme) -> Sprite:
    """The HP of the wounded stand out, on the colour of their bars."""
    letters = lettering(text, size, WHITE if fill == RED else BLACK, room - size // 3)
    x, y = letters.width / size / 2, 0.34
    pen = Pen(size, 2 * x + 0.5, 1.4)
    pen.shape([(-x, -y), (x, -y), (x, y), (-x, y)], fill, fill, 0.17)
    return Sprite(centred(pen.image(), letters), BACKDROP[theme])


@SPRITES.keep
def _frame(width: int, height: int, text: int, theme: Theme) -> Sprite:
    pen, thickness = Pen(1, width, height), text / 7
    x, y = width / 2 - thickness, height / 2 - thickness * 0.8
    corners = [(-x, -y), (x, -y), (x, y), (-x, y)]
    if theme == "light":
        pen.loop(corners, thickness * 1.6, TEXT[theme])
    pen.loop(corners, thickness, GOLD)
    return pen.sprite()
