"""What is marked on single cells: bases, goals and labels."""

from collections.abc import Iterator

from bot.render import fixtures
from bot.render.cache import SPRITES
from bot.render.fog import Fog
from bot.render.lattice import lattice_of
from bot.render.legend import Entry, icon_of, icon_size
from bot.render.lettering import centred, lettering, shortened
from bot.render.palette import BLACK, BROWN, PURPLE, WHITE, mix
from bot.render.pieces import occupied
from bot.render.sprite import Pen, Sprite, Stamp
from bot.render.teams import NEUTRAL, liveries_of
from bot.render.units import Cast

_LONGEST_LABEL = 7
"""In heights of text."""


class Notes:
    def __init__(self, cast: Cast, fog: Fog) -> None:
        self._cast, self._fog, self._sheet = cast, fog, cast.sheet
        battle = cast.scene.battle
        self._bases = {base.at: base.team for base in battle.bases if fog.shows(base.at)}
        self._goals = {cell: team for cell, team in cast.scene.goals if fog.shows(cell)}
        self._labels = [label for label in battle.board.layout.labels if fog.shows(label.cell)]
        self.cells = {*self._bases, *self._goals, *(label.cell for label in self._labels)}

    def places(self) -> Iterator[Stamp]:
        sheet, liveries = self._sheet, liveries_of(self._cast.scene.battle)
        for teams, sprite in ((self._bases, fixtures.base), (self._goals, fixtures.goal)):
            for cell, team in teams.items():
                yield (sprite(sheet.lattice, liveries.get(team, NEUTRAL)), *sheet.centre(cell))

    def labels(self) -> Iterator[Stamp]:
        """Each is on its cell, or just under whatever stands there, and stays on the map."""
        if not self._labels:
            return
        sheet, taken = self._sheet, occupied(self._cast.pieces).union(self._bases, self._goals)
        left, _, right, _ = sheet.map_box
        for label in self._labels:
            sign, (x, y) = _label(label.text, sheet.text, label.hidden), sheet.centre(label.cell)
            x = max(left + sign.width // 2, min(x, right - sign.width // 2))
            yield (sign, x, y + (sheet.size + sign.height) // 2 * (label.cell in taken))

    def entries(self) -> Iterator[Entry]:
        words, size, text = self._cast.words, icon_size(self._sheet), self._sheet.text
        if self._goals:
            flag = fixtures.goal(lattice_of("square", size), NEUTRAL)
            yield Entry(icon_of(flag), words("picture.legend.goal"))
        edges = self._cast.scene.battle.board.layout.edges
        if any(e.kind == "secret_door" and any(map(self._fog.shows, (e.a, e.b))) for e in edges):
            yield Entry(icon_of(fixtures.secret_door(text)), words("picture.edge.secret_door"))
        if any(label.hidden for label in self._labels):
            yield Entry(icon_of(_label("…", text, True)), words("picture.legend.hidden_label"))


@SPRITES.keep
def _label(text: str, size: int, hidden: bool) -> Sprite:
    """Dark on parchment. The GM's own is white on purple, with a hidden token's dotted edge."""
    width = _LONGEST_LABEL * size
    letters = lettering(shortened(text, size, width), size, WHITE if hidden else BLACK, width)
    x, y = letters.width / size / 2 + 0.16, 0.56
    pen, fill = Pen(size, 2 * x + 0.4, 1.6), PURPLE if hidden else mix(BROWN, WHITE, 0.8)
    pen.shape([(-x, -y), (x, -y), (x, y), (-x, y)], fill, BLACK, 0.07)
    for dot in range(int(x / 0.2) + 1) if hidden else ():
        for edge in (-y, y):
            pen.disc(0.4 * dot - int(x / 0.2) * 0.2, edge, 0.09, WHITE)
    return Sprite(centred(pen.image(), letters))
