"""What a message can turn out to be."""

from msgspec import Struct

from engine.actions import Action
from engine.refusal import Refusal

MAX_OPTIONS = 25
"""As many as one Discord menu holds."""
MAX_OFFERS = 3
GUESS = "guess"
"""What an ambiguity is about when the message itself was not certain."""


class Declaration(Struct, frozen=True):
    actions: tuple[Action, ...]


class Inquiry(Struct, frozen=True):
    """A question about these actions, which a preview answers."""

    actions: tuple[Action, ...]


class Ambiguity(Struct, frozen=True):
    """Each option is the whole declaration. The locale key `ambiguity.<about>` asks which."""

    about: str
    options: tuple[tuple[Action, ...], ...]
    unread: str = ""
    """The first words that no option makes use of."""


class Chatter(Struct, frozen=True):
    pass


class Unreadable(Struct, frozen=True):
    refusal: Refusal


Reading = Declaration | Inquiry | Ambiguity | Chatter | Unreadable


def is_whole(reading: Reading) -> bool:
    """Whether every word was understood."""
    if isinstance(reading, Ambiguity):
        return reading.about != GUESS
    return isinstance(reading, Declaration | Inquiry)
