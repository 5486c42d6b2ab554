"""The units of a scene, with everything that is marked on them, and the legend for it."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from bot.render import markers
from bot.render.badges import badge_stamps, shown_badges, troop_stamp
from bot.render.fixtures import footprint
from bot.render.gauges import bar, bar_stamp, wedge_stamp
from bot.render.layout import Sheet
from bot.render.legend import Entry, Icon, icon_size
from bot.render.lettering import drawable
from bot.render.palette import GOLD, WHITE
from bot.render.photos import Images
from bot.render.pieces import Piece, pieces_of
from bot.render.sprite import Sprite, Stamp
from bot.render.tokens import token, token_stamps
from bot.render.window import subject
from bot.scene import Scene
from bot.words import words_for
from engine.unit import Unit

_SMALLEST_BADGE = 9


class Cast:
    def __init__(self, scene: Scene, sheet: Sheet) -> None:
        self.scene, self.sheet, self.words = scene, sheet, words_for(scene.lang)
        battle, overlay = scene.battle, scene.overlay
        self.pieces = pieces = pieces_of(battle, sheet, cropped=not scene.whole)
        self.current, self.focus = self._piece(battle.current), self._piece(subject(scene))
        self.targets = [(pieces[unit], odds) for unit, odds in overlay.targets if unit in pieces]
        self.blocked = [pieces[unit] for unit in overlay.blocked if unit in pieces]
        self.damage = [(pieces[unit], amount) for unit, amount in overlay.damage if unit in pieces]
        self.counted = battle.rules.counts_troops
        self.badges = [
            (piece, badges)
            for piece in pieces.values()
            if sheet.note >= _SMALLEST_BADGE
            and (badges := shown_badges(battle, piece.unit, self.words))
        ]

    def _piece(self, unit: Unit | None) -> Piece | None:
        return self.pieces.get(unit.id) if unit else None

    def stamps(self, images: Images) -> Iterator[Stamp]:
        battle, sheet, pieces = self.scene.battle, self.sheet, self.pieces.values()
        for piece in pieces:
            if len(piece.cells) > 1 and not piece.unit.down:
                yield from footprint(sheet, piece.cells, piece.livery)
        yield from self._underfoot()
        # A spotlight goes over the bigger units that its own stands on, and under its neighbours.
        for _, peers in groupby(pieces, lambda piece: len(piece.cells)):
            layer = list(peers)
            yield from (stamp for piece in layer for stamp in self._spotlight(piece))
            for piece in layer:
                yield from token_stamps(battle, piece, images, sheet.text)
                yield from self._bars([piece] if len(piece.cells) > 1 else [])
        yield from (Stamp(markers.reticle(p.size), p.x, p.y) for p, _ in self.targets)
        # No neighbour's wedge may hide a bar, but a big unit's stays under whoever stands on it.
        bars = self._bars(piece for piece in pieces if len(piece.cells) == 1)
        trimmings = [*self._wedges(), *bars, *self._badges()]
        yield from trimmings
        yield from self._signs(trimmings)

    def _bars(self, pieces: Iterable[Piece]) -> Iterator[Stamp]:
        return (bar_stamp(piece) for piece in pieces if piece.unit.hp and not self.counted)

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
            yield Stamp(markers.spotlight(size, colour), piece.x, piece.y)

    def _underfoot(self) -> Iterator[Stamp]:
        sheet, focus = self.sheet, self.focus
        path = [sheet.centre(c) for c in self.scene.overlay.path if sheet.window.holds(c)]
        yield from markers.trail(path, sheet.size)
        for piece in self.blocked:
            if focus:
                yield from markers.sight_line((focus.x, focus.y), (piece.x, piece.y), sheet.size)

    def _badges(self) -> Iterator[Stamp]:
        size = self.sheet.note
        if self.counted:
            yield from (troop_stamp(p, size) for p in self.pieces.values() if not p.unit.down)
        for piece, badges in self.badges:
            yield from badge_stamps(piece, badges, size)

    def _signs(self, trimmings: list[Stamp]) -> Iterator[Stamp]:
        size = max(min(self.sheet.text, self.sheet.size), _SMALLEST_BADGE)
        signs = [(p, markers.damage_plate(amount, size * 5 // 4)) for p, amount in self.damage]
        signs += [(p, markers.chance_plate(n, size)) for p, n in self.targets if n is not None]
        signs += [(piece, markers.no_sight(size * 3 // 2)) for piece in self.blocked]
        if signs:
            alerts = (*self.scene.overlay.provoking, *self.scene.overlay.falls)
            posts = markers.Signposts(self.sheet, self.pieces.values(), trimmings, alerts)
            for piece, sprite in signs:
                yield from posts.beside(piece, sprite)

    def headings(self) -> Iterator[Entry]:
        """Whose turn it is, and whose highlights these are."""
        size = icon_size(self.sheet) * 3 // 4
        named = [(self.current, GOLD, "current"), (self.focus, WHITE, "focus")]
        for piece, colour, key in named[: 1 if self.focus is self.current else 2]:
            if piece:
                icon = _icon(markers.spotlight(size, colour), token("", piece.livery, size))
                name = drawable(piece.unit.name) or piece.label
                yield Entry(icon, self.words(f"picture.legend.{key}", unit=name))

    def entries(self) -> Iterator[Entry]:
        size, text = icon_size(self.sheet), self.sheet.text
        amounts = [amount for _, amount in self.damage]
        arrow = [(-size // 3, 0), (size // 2, 0)]
        icons = {
            "target": self.targets and _icon(markers.reticle(size * 5 // 6)),
            "blocked": self.blocked and _icon(markers.no_sight(size)),
            "path": len(self.scene.overlay.path) > 1 and tuple(markers.trail(arrow, size, 0)),
            "damage": any(n >= 0 for n in amounts) and _icon(markers.damage_sign(False, text)),
            "healing": any(n < 0 for n in amounts) and _icon(markers.damage_sign(True, text)),
        }
        shielded = any(piece.unit.extra_hp and piece.unit.hp for piece in self.pieces.values())
        icons["extra_hp"] = shielded and not self.counted and _icon(bar(size * 3 // 2, extra=12))
        for state in ("down", "hidden"):
            piece = next((p for p in self.pieces.values() if getattr(p.unit, state)), None)
            icons[state] = piece is not None and _icon(token("", piece.livery, size, state))
        for key, icon in icons.items():
            if icon:
                yield Entry(icon, self.words(f"picture.legend.{key}"))
        for badge in dict.fromkeys(badge for _, badges in self.badges for badge in badges):
            yield Entry(_icon(badge.sprite(text)), badge.meaning)


def _icon(*sprites: Sprite) -> Icon:
    return tuple(Stamp(sprite, 0, 0) for sprite in sprites)
