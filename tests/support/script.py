"""Replies written by a test, for trying an adapter apart from the commands."""

from bot.model.call import Result
from bot.model.messages import Reply
from tests.support.tally import counted, new_session, saving


class Script:
    """Stands in for `dispatch`. `heard` holds the messages that were carried out.

    Unless told otherwise, it counts a message as a round and answers with that and a board.
    """

    def __init__(self):
        self.heard = []
        self._answers = {}

    def on(self, text, answer):
        """`answer` is an async function from a call to an outcome."""
        self._answers[text] = answer

    def reply(self, text, *posts, **fields):
        async def answer(call):
            return Result(Reply(posts=posts, **fields))

        self.on(text, answer)

    async def __call__(self, call):
        self.heard.append(call.message)
        if answer := self._answers.get(call.message.text.removeprefix("!")):
            return await answer(call)
        return saving(counted(call.open_session or new_session(call)))
