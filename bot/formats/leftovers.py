"""What a character sheet holds besides the fields of a unit."""

from typing import NamedTuple


class Entry(NamedTuple):
    """A labelled figure, as it was written. A pool, such as HP, has its maximum in `value`."""

    label: str
    value: str
    current: str = ""
    unit: str = ""
    pool: bool = False

    @property
    def held(self) -> str:
        """The figure as it stands now. A pool with no current value is taken to be full."""
        return self.current.strip() or self.value.strip()


class Leftovers(NamedTuple):
    entries: tuple[Entry, ...] = ()
    """Pools, figures and initiative that no field took, in the sheet's order."""
    palette: str = ""
    others: tuple[str, ...] = ()
    """The names of the rest: memos, colours, links."""
