"""The units of a scene, with everything that is marked on them, and the legend for it."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from bot.render import markers
from bot.render.badges import Badge, badge_stamp, badges_by_unit
from bot.render.fixtures import footprint
from bot.render.gauges import footer, wedge_stamp
from bot.render.layout import Sheet
from bot.render.legend import Entry, icon_of, icon_size
from bot.render.lettering import drawable
from bot.render.palette import GOLD, RED, WHITE, mix
from bot.render.photos import Images
from bot.render.pieces import Piece, pieces_of
from bot.render.sprite import Spot, Stamp
from bot.render.tokens import Likeness, likeness_of, token, token_stamps
from bot.render.window import subject
from bot.scene import Scene
from bot.words import words_for
from engine.systems.registry import system_of
from engine.unit import Unit

_SMALLEST_BADGE = 9
_MOST_BADGES = 12
"""In the legend."""


class Cast:
    def __init__(self, scene: Scene, sheet: Sheet, images: Images) -> None:
        self.scene, self.sheet, self.words = scene, sheet, words_for(scene.lang)
        battle, overlay = scene.battle, scene.overlay
        self.pieces = pieces = pieces_of(battle, sheet, cropped=not scene.whole)
        self.current, self.focus = self._piece(battle.current), self._piece(subject(scene))
        self.targets = [(pieces[unit], odds) for unit, odds in overlay.targets if unit in pieces]
        self.blocked = [pieces[unit] for unit in overlay.blocked if unit in pieces]
        self.damage = [(pieces[unit], amount) for unit, amount in overlay.damage if unit in pieces]
        self.counted = battle.rules.counts_troops
        self.gauged = system_of(battle.rules).profile.keeps_hp
        self.caught = [pieces[unit] for unit in overlay.caught if unit in pieces]
        self.badges = badges_by_unit(battle, (piece.unit for piece in pieces.values()), self.words)
        self.likenesses = {i: likeness_of(p, images, p.size, sheet.text) for i, p in pieces.items()}
        self.has_portraits = any(like.portrait.image for like in self.likenesses.values())
        self.worn = {
            unit: badges[0]
            for unit, badges in self.badges.items()
            if sheet.note >= _SMALLEST_BADGE and badges[0].worn
        }
        """The one badge on each token that has any."""

    def _piece(self, unit: Unit | None) -> Piece | None:
        return self.pieces.get(unit.id) if unit else None

    def stamps(self, alerts: list[Spot]) -> Iterator[Stamp]:
        """Signs keep clear of the `alerts` on the ground."""
        sheet, pieces = self.sheet, self.pieces.values()
        for piece in pieces:
            if len(piece.cells) > 1 and not piece.unit.down:
                yield from footprint(sheet, piece.cells, piece.livery)
        yield from self._underfoot()
        # A spotlight goes over the bigger units that its own stands on, and under its neighbours.
        for _, peers in groupby(pieces, lambda piece: len(piece.cells)):
            layer = list(peers)
            yield from (stamp for piece in layer for stamp in self._spotlight(piece))
            for piece in layer:
                likeness = self.likenesses[piece.unit.id]
                yield from token_stamps(piece, likeness, sheet.text, current=piece is self.current)
                if len(piece.cells) > 1:
                    yield from self._footers([piece])
        yield from ((markers.reticle(p.size), p.x, p.y) for p, _ in self.targets)
        yield from ((markers.snare(p.size), p.x, p.y) for p in self.caught)
        # No neighbour's wedge may hide a bar, but a big unit's stays under whoever stands on it.
        footers = self._footers(piece for piece in pieces if len(piece.cells) == 1)
        badges = (badge_stamp(self.pieces[i], badge, sheet.note) for i, badge in self.worn.items())
        trimmings = [*self._wedges(), *footers, *badges]
        yield from trimmings
        yield from self._signs(trimmings, alerts)

    def _footers(self, pieces: Iterable[Piece]) -> Iterator[Stamp]:
        for piece in pieces:
            tagged = not self.likenesses[piece.unit.id].letters
            yield from footer(
                piece, self.sheet.text, tagged=tagged, counted=self.counted, gauged=self.gauged
            )

    def _wedges(self) -> Iterator[Stamp]:
        battle = self.scene.battle
        grid, standing = battle.board.grid, [p for p in self.pieces.values() if p.unit.hp]
        taken = {cell: piece for piece in standing for cell in piece.cells}
        for piece in standing if battle.options.facing else ():
            unit = piece.unit
            if unit.facing in grid.directions:
                ahead = taken.get(grid.step(unit.at, unit.facing))
                yield wedge_stamp(grid, piece, self.sheet.size, None if ahead is piece else ahead)

    def _spotlight(self, piece: Piece) -> Iterator[Stamp]:
        if piece is self.current or piece is self.focus:
            colour = GOLD if piece is self.current else WHITE
            size = max(piece.size, self.sheet.text * 5 // 4)
            yield (markers.spotlight(size, colour), piece.x, piece.y)

    def _underfoot(self) -> Iterator[Stamp]:
        sheet, focus = self.sheet, self.focus
        overlay = self.scene.overlay
        path = [sheet.centre(cell) for cell in overlay.path if sheet.window.holds(cell)]
        # Once the unit has arrived, what provokes is about its next move.
        planned = bool(focus and overlay.path and focus.unit.at == overlay.path[0])
        risky = planned and not set(overlay.provoking).isdisjoint(overlay.path)
        yield from markers.trail(path, sheet.size, mix(RED, WHITE, 0.3) if risky else WHITE)
        for piece in self.blocked:
            if focus:
                yield from markers.sight_line((focus.x, focus.y), (piece.x, piece.y), sheet.size)

    def _signs(self, trimmings: list[Stamp], alerts: list[Spot]) -> Iterator[Stamp]:
        size = max(min(self.sheet.text, self.sheet.size), _SMALLEST_BADGE)
        signs = [(p, markers.damage_plate(amount, size * 5 // 4)) for p, amount in self.damage]
        signs += [(p, markers.chance_plate(n, size)) for p, n in self.targets if n is not None]
        signs += [(piece, markers.no_sight(size * 3 // 2)) for piece in self.blocked]
        if signs:
            posts = markers.Signposts(self.sheet, self.pieces.values(), trimmings, alerts)
            for piece, sprite in signs:
                yield from posts.beside(piece, sprite)

    def entries(self, listed: Iterable[Badge]) -> Iterator[Entry]:
        """`listed` are the badges in the strip."""
        size, words = icon_size(self.sheet), self.words
        if self.focus and self.focus is not self.current:
            small, name = size * 3 // 4, drawable(self.focus.unit.name) or self.focus.label
            blank = token(Likeness(), self.focus.livery, small)
            icon = icon_of(markers.spotlight(small, WHITE), blank)
            yield Entry(icon, words("picture.legend.focus", unit=name))
        if self.blocked:
            yield Entry(icon_of(markers.no_sight(size)), words("picture.legend.blocked"))
        if hidden := next((p for p in self.pieces.values() if p.unit.hidden), None):
            icon = icon_of(token(Likeness(), hidden.livery, size, "hidden"))
            yield Entry(icon, words("picture.legend.hidden"))
        for badge in [*dict.fromkeys((*self.worn.values(), *listed))][:_MOST_BADGES]:
            yield Entry(icon_of(badge.sprite(self.sheet.text)), badge.meaning)
