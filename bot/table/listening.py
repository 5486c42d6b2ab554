"""Text with no prefix. It is read only from the player whose turn or answer is awaited."""

from dataclasses import replace as changed

from bot.access.authority import defender, own_turn, question_for
from bot.access.secrecy import is_secret
from bot.access.stamps import check_turn
from bot.commands.play.rolling import roll_text
from bot.commands.registry import COMMANDS
from bot.language.places import read_cell
from bot.language.reader import read, read_answer
from bot.language.reading import Chatter
from bot.model.call import Call
from bot.model.messages import UserId
from bot.model.outcome import SILENCE, Outcome
from bot.model.session import Session
from bot.referee.declaring import act_on, spoken_for
from engine.dice.notation import is_bare_roll
from engine.dice.spacing import split_comment
from engine.refusal import Refusal
from engine.views import actor_view

_SPEECH_MARKS = frozenset('「『"“')


def is_dice(text: str, session: Session | None) -> bool:
    """On a map tall enough, D66 is a cell."""
    if not is_bare_roll(text):
        return False
    cell = read_cell(split_comment(text)[0])
    return not (session and cell and cell in session.battle.board)


def is_listened_to(session: Session, user: UserId) -> bool:
    if not session.settings.listen or session.paused:
        return False
    if session.battle.defence:
        return defender(session) == user
    return question_for(session, user) is not None or own_turn(session, user) is not None


async def overhear(call: Call) -> Outcome:
    session, text = call.open_session, call.message.text
    if session is None or not text.strip():
        return SILENCE
    if is_dice(text, session):
        return roll_text(call, text)
    if not is_listened_to(session, call.user):
        return SILENCE
    if name := _answer(session, call.user, heard := read_answer(text)):
        return await COMMANDS[name].handler(changed(call, args=str(heard)))
    actor = None if session.battle.defence else own_turn(session, call.user)
    if actor is None:
        return SILENCE
    try:
        actor = spoken_for(call, text, actor)
    except Refusal:
        return SILENCE  # It tells of a unit that cannot act now.
    reading = read(text, actor_view(session.battle, actor), actor, commanded=False)
    if isinstance(reading, Chatter):
        spoke = not _SPEECH_MARKS.isdisjoint(text) and not is_secret(session.battle, actor)
        return SILENCE.but(session=session, speech=text) if spoke else SILENCE
    check_turn(call)
    return await act_on(call, actor, reading)


def _answer(session: Session, user: UserId, heard: str | int | None) -> str | None:
    """The command that an answer stands for, if it is one to what was asked."""
    question = question_for(session, user)
    if session.battle.defence:
        return str(heard) if heard in ("defend", "take") else None
    if question is None:
        return None
    if question.kind != "confirm" and isinstance(heard, int):
        # After an offer, a number that is none of its own is only talk.
        return "choose" if question.kind == "choose" or 0 < heard <= len(question.choices) else None
    return str(heard) if heard == "no" or (heard == "yes" and question.kind != "choose") else None
