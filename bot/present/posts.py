"""The boards that a table is played from."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from bot.access.authority import secret_turn
from bot.access.secrecy import channel_view, view_of
from bot.access.stamps import public_stamp, secret_stamp
from bot.model.messages import Control, Post, UserId
from bot.model.session import Session
from bot.present import controls
from bot.present.exploring import exploring_controls
from bot.present.overlays import prospects_overlay
from bot.present.page import lines_of
from bot.scene import Overlay, Scene
from engine.fog import is_foggy
from engine.prospects import Prospects
from engine.verdict import fought_out
from engine.views import actor_view

_WHOLE_SIDE = 32


def post_for(
    session: Session,
    text: str,
    *,
    to: UserId | None = None,
    scene: Scene | None = None,
    offers: Iterable[Control] = (),
    secret: bool = False,
) -> Post:
    """`secret` controls are for the hidden unit that `to` is running."""
    return Post(
        text=text,
        to=to,
        scene=scene,
        text_board=scene is not None and not session.settings.pictures,
        controls=tuple(offers),
        stamp=secret_stamp(session, to) if secret and to else public_stamp(session),
    )


def table_post(session: Session, text: str, **crop: Any) -> Post:
    """The channel's board, with what can be done next highlighted and offered."""
    view, words = channel_view(session.battle), session.words
    if session.finished:  # Its controls would all be stale.
        return replace(post_for(session, text, scene=session.scene(view, **crop)), stamp="")
    overlay = Overlay()
    offers: list[Control] = []
    if session.paused:
        offers = [controls.button(words("control.resume"), "resume", primary=True)]
    elif not view.started:
        offers = (exploring_controls if view.exploring else controls.lobby_controls)(view, words)
        # With no action to crop to, whoever is setting up wants to see all of the map.
        if not crop.get("around") and max(view.board.width, view.board.height) <= _WHOLE_SIDE:
            crop["whole"] = True
    elif view.defence:
        strike = view.defence.strike
        overlay = Overlay(focus=strike.attacker, targets=((strike.target, None),))
        offers = controls.defence_controls(words)
    elif view.current:
        prospects = Prospects(view, view.current)
        overlay = prospects_overlay(prospects, zones=session.settings.zones)
        offers = controls.turn_controls(prospects, words)
    between_fights = fought_out(view) or not (view.in_play or session.paused)
    if between_fights and view.units and (is_foggy(view) or view.past_rounds):
        offers.append(controls.button(words("explore.control.explore"), "explore"))
    if fought_out(view):
        offers.append(controls.finish_control(words))
    scene = session.scene(view, overlay, **crop)
    return post_for(session, text, scene=scene, offers=offers)


def secret_post(session: Session, user: UserId, text: str, **crop: Any) -> Post:
    """One user's own board, with the turn of the hidden unit that they are to act for."""
    view, words = view_of(session, user), session.words
    post = post_for(session, text, to=user, scene=session.scene(view, **crop), secret=True)
    if (unit := secret_turn(session, user)) is None or view.defence or session.paused:
        return post
    prospects = Prospects(actor_view(session.battle, unit), unit)
    scene = session.scene(view, prospects_overlay(prospects, zones=session.settings.zones), **crop)
    return replace(post, scene=scene, controls=tuple(controls.turn_controls(prospects, words)))


def joined(first: Post | None, second: Post) -> Post:
    """Two posts for one reader as one, with the later board."""
    if first is None:
        return second
    shown = second if second.scene or not (first.scene or first.controls) else first
    other = first if shown is second else second
    return replace(
        shown,
        text=lines_of(first.text, second.text),
        controls=shown.controls + (() if other.scene else other.controls),
        files=first.files + second.files,
    )
