"""Fills in the page's template, which escapes whatever it is given."""

from datetime import UTC, datetime
from functools import cache
from itertools import groupby
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from bot.access.secrecy import channel_view
from bot.model.session import Session
from bot.present.units import team_name
from bot.render.html.boards import Figure, figures
from bot.render.html.faces import Faces, faces_of
from bot.render.html.story import Story
from bot.render.photos import Images
from bot.render.teams import NEUTRAL, liveries_of
from engine.unit import Unit


class Page(NamedTuple):
    data: bytes
    thinned: bool
    """Some of the boards are left out."""


def page_of(story: Story, session: Session, began: float, images: Images, max_bytes: int) -> Page:
    """The text comes first, and boards take the room that it leaves."""
    scenes, faces = story.scenes, faces_of(story.cast.values(), images)
    room = max_bytes - len(_filled(story, session, began, faces, {}))
    drawn = {id(scenes[n]): figure for n, figure in figures(scenes, images, room).items()}
    return Page(_filled(story, session, began, faces, drawn), len(drawn) < len(scenes))


def _filled(
    story: Story, session: Session, began: float, faces: Faces, drawn: dict[int, Figure]
) -> bytes:
    view, words = channel_view(session.battle), session.words
    liveries = liveries_of(view.changed(units=tuple(story.cast.values()))) | liveries_of(view)

    def colours(unit: Unit | None) -> str:
        livery = liveries.get(unit.team if unit else None, NEUTRAL)
        return f"--team:#{bytes(livery.colour).hex()};--on-team:#{bytes(livery.ink).hex()}"

    played = {unit.team for unit in story.cast.values() if unit.player}
    cast = sorted(story.cast.values(), key=lambda u: (u.team not in played, u.team or ""))
    page = _template().render(
        words=words,
        theme=session.settings.theme,
        title=view.title or words("open.untitled"),
        date=datetime.fromtimestamp(began, UTC).strftime("%Y-%m-%d"),
        gms=[session.names[user] for user in session.gms if user in session.names],
        ruleset=view.rules.name,
        names=session.names,
        teams=[
            (team_name(team, words), list(units)) for team, units in groupby(cast, lambda u: u.team)
        ],
        story=story,
        faces=faces,
        colours=colours,
        figure_of=lambda scene: drawn.get(id(scene)),
        thinned=len(drawn) < len(story.scenes),
    )
    return page.encode(errors="replace")


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("bot.render.html", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("replay.html")
