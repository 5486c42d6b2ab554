"""Buttons, menus and forms. A custom id holds all that a press needs, so it outlives a restart."""

import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import discord
from cachetools import LRUCache
from discord import ui

from bot.chat.discord import inbox
from bot.chat.discord.markup import clip
from bot.model.messages import Control, Form, Menu, Post

log = logging.getLogger(__name__)

ROWS = 5
_ROW_WIDTH = 5
_ID_LENGTH = 100
_OPTIONS = 25
_FORM_BYTES = 4 * 2**20
_STYLES = {
    "primary": discord.ButtonStyle.primary,
    "plain": discord.ButtonStyle.secondary,
    "danger": discord.ButtonStyle.danger,
}
# The slot only keeps the ids in one message apart.
_ID = re.compile(r"(?P<kind>[bmfs])(?P<slot>\d*)\|(?P<stamp>[^|]*)\|(?P<command>.*)", re.DOTALL)

_LASTING = ("admit", "replay")
"""A request to join awaits its answer through any number of turns, and a replay comes after all."""
_ALWAYS_GOOD = (*_LASTING, inbox.COMMAND)
"""The inbox's button comes with every board, and any of them may be the last."""


class Item(NamedTuple):
    """A button, or with options a menu.

    Every channel's last ones are kept. As discord.py's own they would be many objects, in cycles.
    """

    custom_id: str
    label: str
    style: discord.ButtonStyle = discord.ButtonStyle.secondary
    options: tuple[tuple[str, str], ...] = ()
    """Each one's label and value."""
    disabled: bool = False

    @property
    def width(self) -> int:
        return _ROW_WIDTH if self.options else 1


Row = list[Item]


class Pressable(ui.DynamicItem[ui.Item[Any]], template=_ID):
    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        await interaction.client.on_press(interaction)


class Press(NamedTuple):
    command: str
    stamp: str
    label: str


class Forms:
    """The forms behind buttons. Their values may be private, so they are not kept on disk."""

    def __init__(self) -> None:
        self._forms: LRUCache[str, Form] = LRUCache(_FORM_BYTES, lambda form: 4 * len(repr(form)))

    def keep(self, form: Form) -> str:
        key = secrets.token_hex(8)
        self._forms[key] = form
        return key

    def modal(self, custom_id: str) -> ui.Modal | None:
        """None once the form is forgotten."""
        parts = _parts(custom_id)
        if (form := self._forms.get(parts["command"])) is None:
            return None
        return modal_of(form, parts["stamp"])


def modal_of(form: Form, stamp: str = "") -> ui.Modal:
    modal = ui.Modal(title=clip(form.label, 45), custom_id=f"s|{stamp}|{form.command}")
    for field in form.fields[:ROWS]:
        box: ui.TextInput[ui.Modal] = ui.TextInput(
            custom_id=field.key,
            default=field.value[:4000] or None,
            required=field.required,
            style=discord.TextStyle.long if field.long else discord.TextStyle.short,
        )
        modal.add_item(ui.Label(text=clip(field.label, 45), component=box))
    modal.stop()  # As in `view_of`.
    return modal


def is_menu(custom_id: str) -> bool:
    return _parts(custom_id)["kind"] == "m"


def opens_form(custom_id: str) -> bool:
    return _parts(custom_id)["kind"] == "f"


def rows_of(post: Post, forms: Forms) -> list[Row]:
    """In the post's order. A menu has a row to itself."""
    rows: list[Row] = []
    for slot, control in enumerate(post.controls):
        if (item := _item(control, f"{slot}|{post.stamp}|", forms)) is None:
            continue
        if rows and sum(other.width for other in rows[-1]) + item.width <= _ROW_WIDTH:
            rows[-1].append(item)
        else:
            rows.append([item])
    return rows


@contextmanager
def view_of(rows: list[Row]) -> Iterator[ui.View]:
    """It is taken apart once sent, or its cycles would be most of the collector's work."""
    view = ui.View(timeout=None)
    for number, row in enumerate(rows):
        for item in row:
            view.add_item(_component(item, number))
    # discord.py does not store a stopped view. A stored ephemeral one expires in 15 minutes,
    # and unregisters `Pressable` for every message as it goes.
    view.stop()
    try:
        yield view
    finally:
        view.clear_items()


def _component(item: Item, row: int) -> ui.Item[Any]:
    custom_id, label, style, options, disabled = item
    if not options:
        return ui.Button(label=label, custom_id=custom_id, style=style, disabled=disabled, row=row)
    choices = [discord.SelectOption(label=text, value=value) for text, value in options]
    return ui.Select(
        custom_id=custom_id, placeholder=label, options=choices, disabled=disabled, row=row
    )


def verb_of(control: Control) -> str:
    return "" if isinstance(control, Menu) else control.command.partition(" ")[0]


def outlasts_turn(control: Control) -> bool:
    return verb_of(control) in _LASTING


def disabled(rows: list[Row]) -> list[Row]:
    return [[item._replace(disabled=_lapses(item)) for item in row] for row in rows]


def _lapses(item: Item) -> bool:
    return _parts(item.custom_id)["command"].partition(" ")[0] not in _ALWAYS_GOOD


def _item(control: Control, tag: str, forms: Forms) -> Item | None:
    label = control.label.strip() or "…"
    if isinstance(control, Menu):
        options = tuple(_options(control))[:_OPTIONS]
        return Item(f"m{tag}", clip(label, 150), options=options) if options else None
    if not _fits(f"b{tag}{control.command}"):
        return None
    if isinstance(control, Form):
        return Item(f"f{tag}{forms.keep(control)}", clip(label, 80))
    return Item(f"b{tag}{control.command}", clip(label, 80), _STYLES[control.style])


def _options(menu: Menu) -> Iterator[tuple[str, str]]:
    for slot, option in enumerate(menu.options):
        if _fits(value := f"{slot}|{option.command}"):
            yield clip(option.label.strip() or "…", 100), value


def _fits(custom_id: str) -> bool:
    """A cut command would be another command, and Discord refuses a whole post for one long id."""
    if len(custom_id) > _ID_LENGTH:
        log.warning("A control is left out: its id has %d characters", len(custom_id))
    return len(custom_id) <= _ID_LENGTH


def press_of(data: dict[str, Any], message: discord.Message | None) -> Press:
    """What a button, a menu's option or a filled form says."""
    parts = _parts(data["custom_id"])
    if parts["kind"] == "s":
        return Press("\n".join([parts["command"], *_answers(data)]), parts["stamp"], "")
    value = data["values"][0] if parts["kind"] == "m" else None
    command = value.partition("|")[2] if value else parts["command"]
    return Press(command, parts["stamp"], _label(message, data["custom_id"], value))


def _answers(data: dict[str, Any]) -> Iterator[str]:
    for holder in data["components"]:
        for box in holder.get("components") or [holder["component"]]:
            if value := (box.get("value") or "").strip():
                yield f"{box['custom_id']}={value}"


def _label(message: discord.Message | None, custom_id: str, value: str | None) -> str:
    for row in message.components if message else ():
        for item in row.children if isinstance(row, discord.ActionRow) else ():
            if isinstance(item, discord.Button) and item.custom_id == custom_id:
                return item.label or ""
            if isinstance(item, discord.SelectMenu) and item.custom_id == custom_id:
                return next((option.label for option in item.options if option.value == value), "")
    return ""


def _parts(custom_id: str) -> re.Match[str]:
    parts = _ID.fullmatch(custom_id)
    assert parts, "Discord only returns ids that the bot made"
    return parts
