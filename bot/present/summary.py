"""Where a battle stands, for someone who has been away."""

from bot.access.secrecy import channel_view
from bot.model.session import Session
from bot.present.units import conditions_of, hp_of

_LISTED = 20


def summary_of(session: Session) -> str:
    """Only what the channel may know. A long order is listed from the current unit on."""
    view, words = channel_view(session.battle), session.words
    state = "finished" if session.finished else "paused" if session.paused else "running"
    title = view.title or words("summary.untitled")
    lines = [words(f"summary.{state}", title=title, round=view.round)]
    if view.exploring and not session.finished:
        lines = [words("explore.summary", title=title)]
    units = [view.by_id[unit] for unit in view.order] or list(view.units)
    current = None if session.finished else view.current
    if len(units) > _LISTED and current in units:
        at = units.index(current)
        units = units[at:] + units[:at]
    for unit in units[:_LISTED]:
        facts = [unit.name, hp_of(unit, view, words), *conditions_of(unit, view, words)]
        mark = words("order.current") if unit is current else ""
        lines.append(mark + words("list.gap").join(filter(None, facts)))
    if len(units) > _LISTED:
        lines.append(words("summary.more", count=len(units) - _LISTED))
    return "\n".join(lines)
