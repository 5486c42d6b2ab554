"""The smallest game, for testing storage and queues apart from the rules: a round counter."""

import itertools
import sqlite3
from contextlib import closing

from bot.formats.shipped import ruleset
from bot.model.call import Result
from bot.model.messages import Post, Reply
from bot.model.session import Session, Settings
from bot.scene import Scene
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.map import Board, Layout
from engine.refusal import Refusal
from engine.unit import Unit
from tests.support.table import Chat

_ids = itertools.count(1)


def unit(id=1, name="Knight", **fields):
    return Unit(id=id, name=name, at=Cell(id, 0), **fields)


def new_session(call, rows=("....", "...."), units=None):
    battle = Battle(
        board=Board(Layout(rows=rows)), rules=ruleset("tactics"), units=units or (unit(),)
    )
    place = {"server": call.message.server, "channel": call.message.channel}
    return Session(
        id=next(_ids), gms=(call.user,), battle=battle, settings=Settings(lang="en"), **place
    )


def counted(session):
    return session.changed(battle=session.battle.changed(round=session.battle.round + 1))


def saying(text, scene=None):
    return Reply(posts=(Post(text=str(text), scene=scene),))


def saving(session, **fields):
    reply = saying(session.battle.round, Scene(battle=session.battle))
    return Result(reply, session=session, **fields)


class Tally(Chat):
    """Knows `new`, `add`, `show` and `roll`. `commands` takes more, as async functions."""

    def __init__(self, database=None, **options):
        super().__init__(database, dispatch=self._dispatch, **options)
        self.commands = {}

    async def _dispatch(self, call):
        try:
            match call.message.text:
                case name if name in self.commands:
                    return await self.commands[name](call)
                case "new":
                    return saving(new_session(call))
                case "add":
                    return saving(counted(call.session), log="added")
                case "show":
                    return Result(saying(call.battle.round))
                case "roll":
                    return Result(saying(call.dice.roll(10_000)))
        except Refusal as refusal:
            return Result(Reply(status="refused", code=refusal.code))
        return Result(Reply(status="ignored"))

    async def do(self, outcome_of, user="gm", **fields):
        """Runs one command, whose outcome is `outcome_of(call)`."""

        async def command(call):
            return outcome_of(call)

        self.commands["once"] = command
        return await self.say("once", user, **fields)

    async def write(self, *writes, **fields):
        return await self.do(lambda call: Result(saying("done"), writes=writes), **fields)

    async def call(self, **fields):
        """What a command would be given."""
        calls = []
        await self.do(lambda call: calls.append(call) or Result(saying("seen")), **fields)
        return calls[0]

    async def archive(self, **fields):
        return (await self.call(**fields)).archive

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.database)) as db, db:
            return db.execute(statement, values).fetchall()

    def count(self, table):
        return self.sql(f"SELECT count(*) FROM {table}")[0][0]
