"""Column letters and row numbers on all four edges."""

from collections.abc import Iterable, Iterator

from bot.render.layout import Sheet
from bot.render.lettering import caption, plate
from bot.render.palette import BLACK, GOLD, Pixels, Soil
from bot.render.sprite import Spot, Stamp, overlap
from engine.board.cell import Cell, column_name


def coordinates(sheet: Sheet) -> Iterator[Stamp]:
    """Every line's name, or every second, fifth or tenth where they would run together."""
    column_step, row_step = _steps(sheet)
    columns = (x for x in sheet.window.columns if x % column_step == 0)
    rows = (y for y in sheet.window.rows if (y + 1) % row_step == 0)
    for name, (x, y) in _places(sheet, columns, rows):
        yield Stamp(caption(name, sheet.text, sheet.theme, 2 * sheet.text), x, y)


def point_at(canvas: Pixels, sheet: Sheet, cell: Cell) -> list[Stamp]:
    """Signs for a cell's own column and row. Rubs out the names that they would half hide."""
    if not sheet.window.holds(cell):
        return []
    places = _places(sheet, [cell.x], [cell.y])
    signs = [Stamp(plate(name, sheet.text, BLACK, GOLD), x, y) for name, (x, y) in places]
    for name in coordinates(sheet) if _steps(sheet) != (1, 1) else ():
        if any(overlap(name.box, sign.box) for sign in signs):
            left, top, right, bottom = name.box
            canvas[max(top, 0) : bottom, max(left, 0) : right] = Soil.PAPER
    return signs


def _steps(sheet: Sheet) -> tuple[int, int]:
    (across, down), letters = sheet.lattice.pitch, 0.9 if sheet.window.right <= 26 else 1.6
    return _step(sheet.text * letters, across), _step(sheet.text * 0.95, down)


def _step(needed: float, pitch: int) -> int:
    return next((step for step in (1, 2, 5, 10) if step * pitch >= needed), 20)


def _places(
    sheet: Sheet, columns: Iterable[int], rows: Iterable[int]
) -> Iterator[tuple[str, Spot]]:
    """Each name lines up with the nearest cell of its line, as lines of hexes are crooked."""
    window, half = sheet.window, sheet.margin // 2
    left, top, right, bottom = sheet.map_box
    for x in columns:
        yield column_name(x), (sheet.centre((x, window.top))[0], top - half)
        yield column_name(x), (sheet.centre((x, window.bottom - 1))[0], bottom + half)
    for y in rows:
        yield str(y + 1), (left - half, sheet.centre((window.left, y))[1])
        yield str(y + 1), (right + half, sheet.centre((window.right - 1, y))[1])
