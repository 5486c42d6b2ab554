"""The strip under the map: the units in view in turn order, with their HP and their states."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.render.badges import Badge
from bot.render.cache import MARKINGS, SPRITES
from bot.render.gauges import GRAVE, HURT
from bot.render.lettering import centred, lettering, shortened, spelled
from bot.render.palette import BACKDROP, BLACK, GOLD, MINT, RED, TEXT, WHITE, Colour, mix
from bot.render.photos import Images
from bot.render.pieces import Piece
from bot.render.sprite import Blank, Pen, Sprite, Stamp
from bot.render.tokens import likeness_of, state_of, token_layers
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
    badges: list[Badge]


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
        self.badges = [badge for card in self._cards for badge in card.badges]

    def _dealt(self) -> list[_Card]:
        """If not all fit, those that matter most do."""
        cast, places = self._cast, _ROWS * self._columns
        order = {unit: place for place, unit in enumerate(cast.scene.battle.order)}
        pieces = list(cast.pieces.values())
        kept = self._by_interest()[:places] if len(pieces) > places else pieces
        kept.sort(key=lambda piece: (order.get(piece.unit.id, len(order)), piece.unit.id))
        cards, row, column = [], 0, 0
        for piece in kept:
            badges = _listed(cast.badges.get(piece.unit.id, []))
            span = 1 if len(badges) <= 2 else min(self._columns, 2)
            if column + span > self._columns:
                row, column = row + 1, 0
            cards.append(_Card(piece, column, row, span, badges))
            column += span
        return cards

    def _by_interest(self) -> list[Piece]:
        cast = self._cast
        marked = [cast.current, cast.focus, *(piece for piece, _ in cast.damage), *cast.caught]
        marked += (piece for piece, _ in cast.targets)
        ids = dict.fromkeys(piece.unit.id for piece in marked if piece)
        ranks, last = {unit: rank for rank, unit in enumerate(ids)}, len(ids)
        middle = cast.focus or next(iter(cast.pieces.values()))
        x, y = middle.x, middle.y

        def interest(piece: Piece) -> tuple[int, bool, int]:
            unit, across, down = piece.unit, abs(piece.x - x), abs(piece.y - y)
            return ranks.get(unit.id, last), not unit.hp, across if across > down else down

        return sorted(cast.pieces.values(), key=interest)

    def stamps(self) -> Iterator[Stamp]:
        cast, text, size, theme = self._cast, self._text, self._size, self._cast.sheet.theme
        for card in self._cards:
            piece, column, row, span, _ = card
            left, width, gap = self._left + column * self._width, span * self._width, text // 4
            middle = cast.sheet.height + row * self._line + self._line // 2
            if piece is cast.current:
                frame = _frame(width - 2, self._line - 2, text, theme)
                yield (frame, left + width // 2, middle)
            unit, likeness = piece.unit, likeness_of(piece, self._images, size, text)
            for sprite in token_layers(likeness, piece.livery, size, state_of(unit), text):
                yield (sprite, left + gap + size // 2, middle)
            yield from self._lines(card, left + size + 2 * gap, middle, width - size - 3 * gap)

    def _lines(self, card: _Card, left: int, middle: int, width: int) -> list[Stamp]:
        """A name over HP and badges. As one sprite, it would be made again at every wound."""
        piece, size, theme = card.piece, self._text, self._cast.sheet.theme
        name = _name(piece.unit.name, piece.label, size, width)
        badges = [badge.sprite(size * 14 // 15) for badge in card.badges]
        room = max(2 * size, width - sum([badge.width + 2 for badge in badges]))
        health = _figure(*self._health(piece.unit), size, room, theme)
        drop = size * 3 // 5
        stamps = spelled(name, size, theme, width, left, middle - drop)
        for sprite in (health, *badges):
            stamps.append((sprite, left + sprite.anchor[0], middle + drop - 1))
            left += sprite.width + (size // 4 if sprite is health else 2)
        return stamps

    def _health(self, unit: Unit) -> tuple[str, Colour | None]:
        if not self._cast.gauged:
            return str(unit.at), None
        most = max(1, unit.max_hp if unit.veiled else unit.stat("max_hp"))
        figure = f"{unit.hp}/{most}+{unit.extra_hp}" if unit.extra_hp else f"{unit.hp}/{most}"
        share = unit.hp / most
        fill = _SCRATCHED if share > HURT else GOLD if share > GRAVE else RED
        figure = self._cast.words(f"hp_band.{unit.hp}") if unit.veiled else figure
        return figure, fill if 0 < share < 1 else None


def _listed(badges: list[Badge]) -> list[Badge]:
    if len(badges) <= _MOST_BADGES:
        return badges
    kept = sorted(badges, key=lambda badge: not badge.vital)[:_MOST_BADGES]
    return [badge for badge in badges if badge in kept]


def _name(full: str, label: str, size: int, width: int) -> str:
    """One that is cut short may lose what tells it apart, so its tag leads it."""
    name = shortened(full, size, width)
    if name.startswith(label) or (name and not name.endswith("…")):
        return name
    return shortened(f"{label} {full}", size, width)


@MARKINGS.keep
def _figure(text: str, wound: Colour | None, size: int, room: int, theme: Theme) -> Sprite:
    """The HP of the wounded stand out, on the colour of their bars."""
    if wound is None:
        return Sprite(lettering(text, size, TEXT[theme], room), BACKDROP[theme])
    letters = lettering(text, size, WHITE if wound == RED else BLACK, room - size // 3)
    return Sprite(centred(_pill(letters.width, size, wound).image, letters), BACKDROP[theme])


@SPRITES.keep
def _pill(width: int, size: int, fill: Colour) -> Blank:
    x, y = width / size / 2, 0.34
    pen = Pen(size, 2 * x + 0.5, 1.4)
    pen.shape([(-x, -y), (x, -y), (x, y), (-x, y)], fill, fill, 0.17)
    return Blank(pen.image())


@SPRITES.keep
def _frame(width: int, height: int, text: int, theme: Theme) -> Sprite:
    pen, thickness = Pen(1, width, height), text / 7
    x, y = width / 2 - thickness, height / 2 - thickness * 0.8
    corners = [(-x, -y), (x, -y), (x, y), (-x, y)]
    if theme == "light":
        pen.loop(corners, thickness * 1.6, TEXT[theme])
    pen.loop(corners, thickness, GOLD)
    return pen.sprite()
