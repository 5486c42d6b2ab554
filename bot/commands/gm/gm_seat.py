"""The GM's seat."""

from bot.access.authority import display_names, gm_only, named_user, with_names
from bot.commands import completion
from bot.commands.registry import Param, command
from bot.language.accounting import at_most_one
from bot.language.keywords import keyword, take_keywords
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from engine.refusal import Refusal

_CHANGES = completion.worded("keyword.shown.only", "keyword.shown.remove")


@command(
    "gm",
    "anyone",
    Param("user", required=False, kind="user"),
    Param("how", required=False, complete=_CHANGES),
)
async def gm(call: Call) -> Outcome:
    """Shares the seat, hands it over or gives it up. Only a moderator takes an empty one."""
    session = with_names(call.session, call.message)
    if not call.is_gm and not call.message.moderator:
        raise gm_only(session)
    how, who = take_keywords(call.args, "only", "remove")
    at_most_one(word for word in call.args.split() if keyword(word, "only", "remove"))
    user = named_user(call, who) if who else call.user
    gms = (user,) if "only" in how else tuple(dict.fromkeys((*session.gms, user)))
    if "remove" in how:
        gms = tuple(other for other in gms if other != user)
    if not gms:
        raise Refusal("not_now", "last_gm")
    text = Note("open.gms", gms=display_names(session, gms))
    if gms == session.gms:
        return said(text)
    return said(text, logged=True).but(session=session.changed(gms=gms, secret_question=None))
