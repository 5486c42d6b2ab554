"""Building replies that change nothing."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from bot.access.audience import channel_view, secret_turn, view_of
from bot.access.stamps import public_stamp, secret_stamp
from bot.model.call import Call, Outcome
from bot.model.messages import Control, Post, Reply, UserId
from bot.model.session import Session
from bot.present import controls
from bot.present.overlays import Prospects
from bot.scene import Overlay, Scene
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import View, actor_view, veiled

_WHOLE_SIDE = 32


def lines_of(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def said(text: str, *, to: UserId | None = None, **data: Any) -> Outcome:
    return shown(Post(text=text, to=to), **data)


def shown(post: Post, **data: Any) -> Outcome:
    return Outcome(Reply(posts=(post,), data=data))


def refused(call: Call, refusal: Refusal, *, privately: bool = False) -> Outcome:
    post = Post(text=call.words.refusal(refusal), to=call.user if privately else None)
    return Outcome(Reply(status="refused", code=refusal.code, posts=(post,)))


def scene_of(session: Session, view: View, overlay: Overlay | None = None, **crop: Any) -> Scene:
    settings = session.settings
    overlay = overlay or Overlay()
    return Scene(battle=view, overlay=overlay, lang=settings.lang, theme=settings.theme, **crop)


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


def view_about(call: Call, unit: Unit) -> tuple[View, UserId | None]:
    """The view in which to answer about a unit, and who gets the answer: None is the channel."""
    if unit.hidden:
        return veiled(actor_view(call.battle, unit), call.user), call.user
    return channel_view(call.battle), None


def table_post(session: Session, text: str, **crop: Any) -> Post:
    """The channel's board, with what can be done next highlighted and offered."""
    view, words = channel_view(session.battle), session.words
    overlay = Overlay()
    offers: list[Control] = []
    if session.paused:
        offers = [controls.button(words("control.resume"), "resume", primary=True)]
    elif not view.started:
        offers = controls.lobby_controls(view, words)
        # With no action to crop to, whoever is setting up wants to see all of the map.
        if not crop.get("around") and max(view.board.width, view.board.height) <= _WHOLE_SIDE:
            crop["whole"] = True
    elif view.defence:
        strike = view.defence.strike
        overlay = Overlay(focus=strike.attacker, targets=((strike.target, None),))
        offers = controls.defence_controls(words)
    elif view.current:
        prospects = Prospects(view, view.current)
        overlay, offers = prospects.overlay(), controls.turn_controls(prospects, words)
    if controls.decided(view):
        offers.append(controls.finish_control(words))
    scene = scene_of(session, view, overlay, **crop)
    return post_for(session, text, scene=scene, offers=offers)


def secret_post(session: Session, user: UserId, text: str, **crop: Any) -> Post:
    """One user's own board, with the turn of the hidden unit that they are to act for."""
    view, words = view_of(session, user), session.words
    post = post_for(session, text, to=user, scene=scene_of(session, view, **crop), secret=True)
    if (unit := secret_turn(session, user)) is None or view.defence or session.paused:
        return post
    prospects = Prospects(actor_view(session.battle, unit), unit)
    scene = scene_of(session, view, prospects.overlay(), **crop)
    return replace(post, scene=scene, controls=tuple(controls.turn_controls(prospects, words)))
