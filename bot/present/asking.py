"""Questions and offers, with their controls."""

from bot.model import shows
from bot.present import controls
from bot.present.actions import meaning, worded_all
from bot.present.arithmetic import strike_heading
from bot.present.controls import button
from bot.present.overlays import plan_overlay
from bot.present.page import Page, lines_of, put
from engine.remedies import remedies
from engine.views import actor_view

_CHOICE_BUTTONS = 5


@put.register
def _offer(part: shows.Offer, page: Page) -> str:
    page.controls.append(button(page.words(part.label), part.command, primary=part.primary))
    return ""


@put.register
def _confirm(part: shows.Confirm, page: Page) -> str:
    page.controls += controls.confirm_controls(page.words)
    page.stamp = part.stamp
    return ""


@put.register
def _risks(part: shows.Risks, page: Page) -> str:
    planned, actor, words = part.plan, part.actor, page.words
    view, actions = planned.after, [step.action for step in planned.steps]
    lines = [words("ask.sure", unit=actor, actions=worded_all(actions, view, words))]
    for strike in planned.provoked:
        heading = strike_heading(strike, view, view.by_id, words)
        chance = "" if strike.chance is None else words("strike.chance", chance=strike.chance)
        lines.append(words("list.gap").join(filter(None, (heading, chance))))
    if planned.area:
        page.data["area"] = list(map(str, planned.area))
    if friends := planned.friends_caught:
        lines.append(words("area.friends", units=friends))
    if planned.falls:
        lost = actor.hp - view.by_id[actor.id].hp
        lines.append(words("ask.fatal_fall" if view.by_id[actor.id].down else "ask.fall", hp=lost))
    page.draw(plan_overlay(planned))
    page.controls += controls.confirm_controls(words)
    return lines_of(*lines)


@put.register
def _choices(part: shows.Choices, page: Page) -> str:
    view, words = actor_view(page.session.battle, part.actor), page.words
    options = enumerate((worded_all(option, view, words) for option in part.options), 1)
    labels = [words("ask.option", n=n, label=label) for n, label in options]
    buttons = [button(label, f"choose {n}") for n, label in enumerate(labels, 1)]
    few = len(buttons) < _CHOICE_BUTTONS
    page.controls += buttons if few else controls.menu(words("control.choose"), buttons)
    page.controls.append(button(words("control.no"), "no"))
    return lines_of(*labels)


@put.register
def _remedies(part: shows.Remedies, page: Page) -> str:
    view = actor_view(page.session.battle, part.actor)
    ways = [] if page.session.paused else remedies(view, part.actor, part.actions)
    offers = controls.action_buttons(ways, view, page.words)
    page.controls += offers
    return page.words("action.instead", way=offers[0].label) if offers else ""


@put.register
def _readings(part: shows.Readings, page: Page) -> str:
    view, words = actor_view(page.session.battle, part.actor), page.words
    labels = [worded_all(option, view, words) for option in part.options]
    if len(labels) > 1:
        labels = [words("ask.option", n=n, label=label) for n, label in enumerate(labels, 1)]
    for n, label in enumerate(labels, 1):
        page.controls.append(button(label, f"choose {n} {part.mark}", primary=n == 1))
    page.data["offers"] = [[meaning(action, view) for action in each] for each in part.options]
    return words(
        "offer.unread" if part.unread else "offer.plain",
        question=words(f"ambiguity.{part.about}"),
        readings=words("offer.or").join(labels),
        word=" ".join(part.unread.split()),
    )
