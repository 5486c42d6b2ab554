"""Rolls, the log and simulated odds."""

from datetime import UTC, datetime

from bot.access.authority import display_names
from bot.model import shows
from bot.model.call import CLOCK
from bot.model.messages import File
from bot.model.session import Session
from bot.model.store import Entry
from bot.present.odds import odds_report
from bot.present.page import Page, lines_of, put
from bot.present.rolls import worded_result
from bot.present.topics import options_in_force
from bot.words import Words

_SHOWN = 1500
"""Characters of a result that go in the message. A longer one is attached whole."""


@put.register
def _rolled(part: shows.Rolled, page: Page) -> str:
    worded = worded_result(part.roll, part.result, page.words)
    brief = worded if len(worded) <= _SHOWN else worded[:_SHOWN] + "…"
    if brief != worded:
        page.files.append(File(name="roll.txt", data=worded.encode()))
    page.data["dice"] = part.result
    who, comment = page.call.message.user_name or page.call.user, part.roll.comment[:200]
    return page.words("roll.result", user=who, result=brief, comment=comment).strip()


@put.register
def _odds(part: shows.Odds, page: Page) -> str:
    return odds_report(part.battle, part.results, part.asked, page.words)


@put.register
def _log_file(part: shows.Transcript, page: Page) -> str:
    whole = _transcript(part.session, part.entries, part.secrets)
    # The BOM lets a phone or Notepad tell that it is UTF-8.
    page.files.append(File(name="gunbai-log.txt", data=whole.encode("utf-8-sig", errors="replace")))
    return ""


def _transcript(session: Session, entries: list[Entry], secrets: bool) -> str:
    words, battle = session.words, session.battle
    heading = lines_of(
        battle.title or words("open.untitled"), *options_in_force(battle.rules, words)
    )
    parts = (_entry(session, entry, secrets, words) for entry in entries)
    return "\n\n".join(filter(None, (heading, *parts))) + "\n"


def _entry(session: Session, entry: Entry, secrets: bool, words: Words) -> str:
    secret = words("record.secret", text=entry.secret) if secrets and entry.secret else ""
    if not (entry.said or entry.text or secret):
        return ""
    time = datetime.fromtimestamp(entry.time, UTC).strftime("%Y-%m-%d %H:%M UTC")
    who = "" if entry.user == CLOCK else display_names(session, [entry.user])[0]
    speech = (f"> {line}" for line in entry.said.splitlines())
    return lines_of(f"[{time}] {who}".strip(), *speech, entry.text, secret)
