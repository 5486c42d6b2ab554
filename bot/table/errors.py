"""The replies that the table makes itself, where no command could answer."""

import logging
import secrets

from bot.model.messages import Message, Post, Reply
from bot.storage.faults import Fault
from bot.words import Words
from engine import limits
from engine.refusal import Code, Refusal

log = logging.getLogger(__name__)

FILES = 10


def check_size(message: Message) -> None:
    if len(message.text) > limits.MESSAGE_LENGTH:
        length = len(message.text)
        raise Refusal("too_big", "message_too_long", length=length, limit=limits.MESSAGE_LENGTH)
    check_files([(file.name, len(file.data)) for file in message.files])


def check_files(sizes: list[tuple[str, int]]) -> None:
    if len(sizes) > FILES:
        raise Refusal("too_big", "too_many_attachments", limit=FILES)
    for name, size in sizes:
        if size > limits.UPLOAD_BYTES:
            limit = limits.UPLOAD_BYTES // 2**20
            raise Refusal("too_big", "attachment_too_big", name=name, limit=limit)


def excuse(error: Exception, words: Words, channel: str) -> Reply:
    if isinstance(error, Refusal):
        return refused(error.code, words.refusal(error))
    if isinstance(error, Fault):
        log.error("Storage failed: %s", error.reason, exc_info=error, extra={"channel": channel})
        cause = words(f"fault.{error.reason}", **error.facts)
        return refused("not_now", words("hosting.not_done", cause=cause))
    incident = secrets.token_hex(4)
    facts = {"channel": channel, "incident": incident}
    log.error("Unexpected error %s", incident, exc_info=error, extra=facts)
    return refused("not_now", words("hosting.apology", incident=incident))


def refused(code: Code, text: str) -> Reply:
    return Reply(status="refused", code=code, posts=(Post(text=text),))
