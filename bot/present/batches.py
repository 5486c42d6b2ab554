"""A batch's form, and its reply kept short enough to read."""

from dataclasses import replace as changed

from msgspec.structs import replace

from bot.model import shows
from bot.model.call import Result
from bot.model.messages import Field, File, Form, Post
from bot.present.controls import button
from bot.present.page import Page, put
from bot.words import Words

_FIRST, _LAST, _MOST = 8, 12, 24
"""Lines. The end says whose turn it is."""


@put.register
def _form(part: shows.BatchForm, page: Page) -> str:
    words, text = page.words, part.text.removeprefix("lines=")
    field = Field(key="lines", label=words("batch.field"), value=text, required=True, long=True)
    label = words("batch.edit" if text else "batch.write")
    page.controls.append(Form(label=label, command="batch", fields=(field,)))
    page.stamp = ""
    return ""


@put.register
def _shortcut(part: shows.Shortcut, page: Page) -> str:
    page.controls.append(button(part.label or page.words(part.key), part.command))
    page.stamp = ""
    return ""


def as_a_batch(result: Result, speech: str, words: Words) -> Result:
    """The log has every line of the answer, and of what was typed only the `speech`."""
    posts = tuple(_abridged(post, words) for post in result.reply.posts)
    return changed(result, said=speech).replying(posts=posts)


def _abridged(post: Post, words: Words) -> Post:
    lines = post.text.splitlines()
    if len(lines) <= _MOST:
        return post
    gap = words("batch.more", count=len(lines) - _FIRST - _LAST)
    whole = File(name="gunbai-batch.txt", data=post.text.encode("utf-8-sig", errors="replace"))
    text = "\n".join([*lines[:_FIRST], gap, *lines[-_LAST:]])
    return replace(post, text=text, files=(*post.files, whole))
