"""Enough of Discord's REST API and gateway, on loopback, for the real discord.py to talk to."""

import asyncio
import itertools
import json
import re
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from unittest import mock

import discord
import yarl
from aiohttp import WSMsgType, web
from discord.gateway import DiscordWebSocket

from bot.chat.discord.client import Gunbai
from bot.cli import main
from bot.cli.doctor import PERMISSIONS
from bot.host.config import Config

TOKEN = "OTAwMDAwMDAwMDAwMDAwMDAw.Loopbk.not-a-real-token-only-for-the-tests"
BOT, GUILD, CHANNEL, GM, PLAYER = 900, 1 << 22, 100, 11, 12
BOT_ROLE = 901
PROGRAM = [sys.executable, "-m", __name__]
"""`gunbai`, pointed at the URL that is given before its own arguments."""
_TIME = "2026-01-01T00:00:00+00:00"
_MESSAGES = re.compile(r"/channels/(\d+)/messages")


@contextmanager
def pointing_at(url):
    """Everything in this process that would go to Discord goes to `url`."""
    with (
        mock.patch.object(discord.http.Route, "BASE", f"{url}/api"),
        mock.patch.object(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"{url}/gateway")),
    ):
        yield


def user(id):
    return {"id": str(id), "username": f"user{id}", "discriminator": "0", "avatar": None}


def member(id, roles=()):
    return {"user": user(id), "roles": list(map(str, roles)), "joined_at": _TIME, "flags": 0}


def message(id, channel, author, content=""):
    return {
        "id": str(id),
        "channel_id": str(channel),
        "author": user(author),
        "content": content,
        "type": 0,
        "timestamp": _TIME,
        "mentions": [],
    }


def guild(id, channels):
    roles = [{"id": str(id), "permissions": str(PERMISSIONS)}]
    roles += [{"id": str(BOT_ROLE), "managed": True, "tags": {"bot_id": str(BOT)}}]
    return {
        "id": str(id),
        "unavailable": False,
        "owner_id": "1",
        "roles": [role | {"name": "role", "colors": {}} for role in roles],
        "members": [member(BOT, [BOT_ROLE])],
        "channels": [{"id": str(one), "type": 0, "name": "c", "position": 0} for one in channels],
    }


@dataclass
class Request:
    method: str
    path: str
    body: object
    files: dict
    time: float = field(default_factory=time.perf_counter)


def error(status, code=0, **body):
    """A 429 is retried only if it came by way of Discord's proxy."""
    return _json({"code": code, "message": "refused", **body}, status, {"Via": "1.1 google"})


def held(release):
    async def answer(http, do):
        await release.wait()
        return do()

    return answer


async def cut(http, do):
    http.transport.abort()
    return do()


def _json(body, status=200, headers=None):
    headers = {"Content-Type": "application/json"} | (headers or {})
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class Wire:
    """`requests` holds all that was asked, and `posts` the channel messages that were made.

    `guilds` gives each server's channels, or None for one that has an outage.
    """

    def __init__(self, guilds=None):
        self.guilds = guilds or {GUILD: [CHANNEL]}
        self.requests, self.posts, self.gateway = [], [], []
        self.intent_allowed = True
        self.outages = 0
        """How many of the next connections to the gateway fail."""
        self.silences = 0
        """How many of the next connections are closed before HELLO."""
        self.hang_ups = []
        """The close code, or the opcode 9, that answers each next IDENTIFY or RESUME."""
        self.sockets = {}
        self._events, self._faults, self._nonces = [], [], {}
        self._ids = itertools.count(discord.utils.time_snowflake(discord.utils.utcnow()))

    async def __aenter__(self):
        app = web.Application(client_max_size=2**25)
        app.router.add_get("/gateway", self._gateway)
        app.router.add_route("*", "/api{path:.*}", self._api)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._pointing = pointing_at(self.url)
        self._pointing.__enter__()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()
        self._pointing.__exit__(None, None, None)

    @asynccontextmanager
    async def bot(self, tables, **settings):
        """The real client, connected, until the block ends."""
        async with Gunbai(Config(**settings), tables) as client:
            client._connection.guild_ready_timeout = 0.05
            running = asyncio.create_task(client.start(TOKEN))
            await until(lambda: running.done() or any(g.channels for g in client.guilds))
            yield client
        await running

    def fail(self, path, *answers):
        """The next requests whose path matches get these: a response, or `async (request, do)`."""
        self._faults += [(re.compile(path), answer) for answer in answers]

    def asked(self, path, method="POST"):
        return [one for one in self.requests if one.method == method and re.search(path, one.path)]

    def sent(self, opcode):
        return [frame["d"] for frame in self.gateway if frame["op"] == opcode]

    @property
    def texts(self):
        return [post.body["content"] for post in self.posts]

    async def posted(self, count):
        await until(lambda: len(self.posts) >= count)
        return self.texts

    async def say(self, text, author=GM, channel=CHANNEL, guild=GUILD, shard=0, **fields):
        event = message(next(self._ids), channel, author, text)
        event |= {"guild_id": str(guild), "member": member(author)} | fields
        await self.emit("MESSAGE_CREATE", event, shard)
        return event

    async def interact(self, data, kind=2, author=GM, channel=CHANNEL, guild=GUILD, **fields):
        id = next(self._ids)
        event = {
            "id": str(id),
            "application_id": str(BOT),
            "type": kind,
            "token": f"interaction-{id}",
            "version": 1,
            "data": data,
            "guild_id": str(guild),
            "channel": channel if isinstance(channel, dict) else {"id": str(channel), "type": 0},
            "member": member(author) | {"permissions": "0"},
            "app_permissions": str(PERMISSIONS),
            "attachment_size_limit": 10 * 2**20,
        } | fields
        await self.emit("INTERACTION_CREATE", event)
        return event

    async def emit(self, name, data, shard=0):
        """Like Discord, it keeps events for a RESUME."""
        self._events.append(json.dumps({"op": 0, "t": name, "d": data, "s": len(self._events) + 1}))
        if (socket := self.sockets.get(shard)) is not None:
            await socket.send_str(self._events[-1])

    def drop(self):
        """Cuts the gateway's connection, with no closing handshake."""
        self.sockets.clear()
        self._transport.abort()

    async def _gateway(self, request):
        if self.outages:
            self.outages -= 1
            return web.Response(status=502)
        socket, self._transport = web.WebSocketResponse(), request.transport
        await socket.prepare(request)
        if self.silences:
            self.silences -= 1
            await socket.close(code=1011)
            return socket
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
        async for text in socket:
            if text.type is WSMsgType.TEXT:
                self.gateway.append(frame := text.json())
                await self._frame(socket, frame["op"], frame["d"])
        return socket

    async def _frame(self, socket, opcode, data):
        if opcode == DiscordWebSocket.HEARTBEAT:
            # discord.py takes an answer that beats its own note of the time for a very late one.
            await asyncio.sleep(0.05 if data else 0)
            await socket.send_json({"op": DiscordWebSocket.HEARTBEAT_ACK})
        elif self.hang_ups:
            await self._hang_up(socket, self.hang_ups.pop(0))
        elif opcode == DiscordWebSocket.RESUME:
            for missed in self._events[data["seq"] :]:
                await socket.send_str(missed)
            self.sockets[0] = socket
            await self.emit("RESUMED", {})
        elif discord.Intents._from_value(data["intents"]).message_content > self.intent_allowed:
            await socket.close(code=4014)
        else:
            await self._ready(socket, *data["shard"])

    async def _hang_up(self, socket, code):
        if code == DiscordWebSocket.INVALIDATE_SESSION:
            await socket.send_json({"op": code, "d": False})
        else:
            await socket.close(code=code)

    async def _ready(self, socket, shard, count):
        self.sockets[shard] = socket
        own = [id for id in self.guilds if (id >> 22) % count == shard]
        ready = {
            "user": user(BOT) | {"bot": True},
            "session_id": "session",
            "resume_gateway_url": f"{self.url}/gateway",
            "shard": [shard, count],
            "guilds": [{"id": str(id), "unavailable": True} for id in own],
        }
        await self.emit("READY", ready, shard)
        for id in filter(self.guilds.get, own):
            await self.emit("GUILD_CREATE", guild(id, self.guilds[id]), shard)

    async def _api(self, http):
        request = await _read(http)
        self.requests.append(request)
        for fault in self._faults:
            if fault[0].search(request.path):
                self._faults.remove(fault)
                answer = fault[1]
                return (
                    await answer(http, lambda: self.answer(request)) if callable(answer) else answer
                )
        by_token = request.path.startswith(("/interactions", "/webhooks", "/files"))
        if not by_token and http.headers.get("Authorization") != f"Bot {TOKEN}":
            return error(401)
        return self.answer(request)

    def answer(self, request):
        if request.method == "DELETE":
            return web.Response(status=204)
        if request.method == "POST" and (found := _MESSAGES.fullmatch(request.path)):
            return self._create(request, found[1])
        if request.path.endswith("/callback"):
            made = {"id": request.path.split("/")[2], "response_message_id": str(next(self._ids))}
            return _json({"interaction": made})
        if request.path == "/users/@me/channels":
            id = request.body["recipient_id"]
            return _json({"id": f"{id}000", "type": 1, "recipients": [user(id)]})
        application = {"id": str(BOT), "name": "Gunbai", "description": "", "icon": None}
        application |= {"bot_public": True, "bot_require_code_grant": False}
        known = {
            "/users/@me": user(BOT),
            "/oauth2/applications/@me": application | {"owner": user(1), "verify_key": ""},
            "/gateway/bot": {"url": f"{self.url}/gateway", "shards": 1, "session_start_limit": {}},
            f"/applications/{BOT}/commands": [],
        }
        return _json(known.get(request.path, message(next(self._ids), CHANNEL, BOT)))

    def _create(self, request, channel):
        nonce = request.body["nonce"] if request.body.get("enforce_nonce") else object()
        if nonce not in self._nonces:
            file = {"id": "1", "size": 1, "url": "", "proxy_url": ""}
            self._nonces[nonce] = message(
                next(self._ids), channel, BOT, request.body["content"]
            ) | {"attachments": [file | {"filename": name} for name in request.files]}
            self.posts.append(request)
        made = self._nonces[nonce]
        limits = {"X-Ratelimit-Limit": "5", "X-Ratelimit-Remaining": "4"}
        return _json(made, headers=limits | {"X-Ratelimit-Reset-After": "0.01"})


async def _read(http):
    body, files = None, {}
    if http.content_type == "multipart/form-data":
        # aiohttp's reader would take a good part of the processor from a bot under load.
        boundary = http.headers["Content-Type"].partition("boundary=")[2].encode()
        for part in (await http.read()).split(b"--" + boundary)[1:-1]:
            head, _, content = part[:-2].partition(b"\r\n\r\n")
            if name := re.search(r'filename="(.*?)"', head.decode()):
                files[name[1]] = content
            else:
                body = json.loads(content)
    elif http.can_read_body:
        body = await http.json()
    return Request(http.method, http.match_info["path"], body, files)


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not (result := condition()):  # noqa: ASYNC110 - any condition can be waited for.
            await asyncio.sleep(0.005)
    return result


if __name__ == "__main__":
    with pointing_at(sys.argv.pop(1)):
        main()
