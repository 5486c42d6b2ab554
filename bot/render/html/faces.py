"""The faces beside the cast's names and speech: those that their tokens have."""

from collections.abc import Iterable
from typing import NamedTuple

from PIL import Image, ImageOps

from bot.budget import in_thread
from bot.formats.faces import face_for
from bot.render.emoji import emoji_image
from bot.render.html.boards import source_of
from bot.render.photos import Images, portrait_of
from engine.unit import Unit, UnitId

_SIDE, _EMOJI_SIDE = 80, 60
_MOST = 60
"""Past this many different faces, a unit shows its initial."""


class Faces(NamedTuple):
    sources: list[str]
    numbers: dict[UnitId, int]
    """Each unit's place in `sources`."""


@in_thread
def faces_of(units: Iterable[Unit], images: Images) -> Faces:
    faces = Faces([], {})
    known: dict[str, int] = {}
    for unit in units:
        key = unit.portrait if unit.portrait in images else unit.icon or face_for(unit.name)
        if key and key not in known and len(known) < _MOST and (image := _face(unit, images)):
            known[key] = len(faces.sources)
            faces.sources.append(source_of(image, "png"))
        if key in known:
            faces.numbers[unit.id] = known[key]
    return faces


def _face(unit: Unit, images: Images) -> Image.Image | None:
    if (portrait := portrait_of(unit, images).image) is not None:
        return ImageOps.fit(portrait, (_SIDE, _SIDE), centering=(0.5, 0.2))
    if not (emoji := unit.icon or face_for(unit.name)):
        return None
    face, drawn = Image.new("RGBA", (_SIDE, _SIDE)), emoji_image(emoji, _EMOJI_SIDE)
    face.paste(drawn, ((_SIDE - drawn.width) // 2, (_SIDE - drawn.height) // 2))
    return face
