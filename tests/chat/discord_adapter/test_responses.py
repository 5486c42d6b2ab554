"""An interaction is answered once, and in time, even if Discord's answers are lost."""

import json
from types import SimpleNamespace

import pytest

from bot.chat.discord import interactions, responder
from bot.model.call import Result
from bot.model.messages import File, Post, Reply
from tests.support.tally import new_session, saving
from tests.support.wire import PLAYER, cut, error, until

DEFERRAL = 5
EPHEMERAL, LOADING = 64, 128


@pytest.mark.parametrize(("size", "seconds"), [(2**20, 60), (1, -1)], ids=["large", "late"])
async def test_a_risky_upload_is_deferred_first(wire, bot, script, monkeypatch, size, seconds):
    monkeypatch.setattr(responder, "UPLOAD_BY_SECONDS", seconds)
    script.reply("export", Post(to=str(PLAYER), files=(File(name="a.toml", data=b"x" * size),)))
    await wire.interact({"name": "export"}, author=PLAYER)
    [edit] = await until(lambda: wire.asked("/@original", "PATCH"))
    assert [one.body["type"] for one in wire.asked("/callback")] == [DEFERRAL]
    assert len(edit.files["a.toml"]) == size


async def test_a_response_that_is_lost_goes_again_as_a_follow_up(wire, bot, script):
    script.reply("order", Post(text="the order"))
    wire.fail("/callback", cut)
    await wire.interact({"name": "order"})
    [follow_up] = await until(lambda: wire.asked("/webhooks"))
    assert follow_up.body["content"].endswith("the order")


async def test_a_response_whose_answer_is_lost_is_not_repeated(wire, tables, script):
    script.reply("order", Post(text="the order"))
    wire.fail("/callback", cut, error(400, 40060))
    async with wire.bot(tables):
        await wire.interact({"name": "order"})
        await until(lambda: len(wire.asked("/callback")) == 2)
    assert not wire.posts and not wire.asked("/webhooks") and len(wire.asked("/callback")) == 2


async def test_a_reply_follows_a_deferral_whose_answer_was_lost(wire, bot, script, monkeypatch):
    async def slow(call):
        await until(lambda: wire.asked("/callback"))
        return saving(new_session(call))

    script.on("board", slow)
    monkeypatch.setattr(interactions, "DEFER_SECONDS", 0)
    monkeypatch.setattr(responder, "UPLOAD_BY_SECONDS", 0)
    wire.fail("/callback", cut, *[error(400, 40060) for _ in range(5)])
    await wire.interact({"name": "board"})
    await until(lambda: wire.asked("/@original", "DELETE"))
    assert sum(bool(request.files) for request in wire.requests) == 1


async def test_private_text_takes_the_place_of_a_deferral_whose_answer_was_lost(
    wire, bot, script, monkeypatch
):
    async def slow(call):
        await until(lambda: wire.asked("/callback"))
        return Result(Reply(posts=(Post(text="secret", to=call.user),)))

    script.on("board", slow)
    monkeypatch.setattr(interactions, "DEFER_SECONDS", 0)
    wire.fail("/callback", cut, *[error(400, 40060) for _ in range(5)])
    await wire.interact({"name": "board"})
    await until(lambda: wire.asked("/callback") and not bot._in_flight)
    assert [edit.body["content"] for edit in wire.asked("/@original", "PATCH")] == ["secret"]
    assert not wire.posts and not wire.asked("/@original", "DELETE")


async def test_a_response_that_discord_took_despite_its_error_is_not_repeated(wire, bot, script):
    script.reply("order", Post(text="the order"))
    wire.fail("/callback", error(502), *[error(400, 40060) for _ in range(5)])
    await wire.interact({"name": "order"})
    await until(lambda: wire.asked("/callback") and not bot._in_flight)
    assert not wire.posts and not wire.asked("/webhooks") and not wire.asked("/@original", "DELETE")


async def test_a_secret_is_not_written_over_a_response_whose_answer_was_lost(wire, bot, script):
    script.reply("order", Post(text="the order"), Post(text="secret", to=str(PLAYER)))
    wire.fail("/callback", cut, cut, *[error(400, 40060) for _ in range(5)])
    await wire.interact({"name": "order"}, author=PLAYER)
    await until(lambda: wire.asked("/callback") and not bot._in_flight)
    [secret] = [one for one in wire.requests if "secret" in str(one.body) and one.method != "PUT"]
    assert secret.method == "POST" and secret.body["flags"] & EPHEMERAL
    assert not wire.asked("/@original", "DELETE")


async def test_it_asks_whether_the_response_or_the_deferral_arrived(wire, bot, script):
    async def still_loading(http, do):
        response = do()
        response.body = json.dumps(json.loads(response.body) | {"flags": LOADING | EPHEMERAL})
        return response

    script.reply("order", Post(text="the order"))
    wire.fail("/callback", cut, error(400, 40060))
    wire.fail("/@original", still_loading)
    await wire.interact({"name": "order"})
    await until(lambda: wire.asked("/callback") and not bot._in_flight)
    [follow_up] = wire.asked("/webhooks")
    assert follow_up.body["content"].endswith("the order") and wire.asked("/@original", "DELETE")


async def test_a_small_picture_is_the_first_response_while_there_is_time(wire, bot, patience):
    patience.undo()
    patience.setattr(interactions, "DEFER_SECONDS", 600)
    patience.setattr(responder, "time", SimpleNamespace(monotonic=iter((0, 0.5)).__next__))
    await wire.interact({"name": "board"})
    [response] = await until(lambda: wire.asked("/callback"))
    assert response.files


async def test_a_deferral_that_is_lost_goes_again_before_the_work_ends(
    wire, bot, script, monkeypatch
):
    async def slow(call):
        await until(lambda: len(wire.asked("/callback")) == 2, 20)
        return Result(Reply(posts=(Post(text="done", to=call.user),)))

    script.on("order", slow)
    monkeypatch.setattr(interactions, "DEFER_SECONDS", 0)
    wire.fail("/callback", cut)
    await wire.interact({"name": "order"})
    [edit] = await until(lambda: wire.asked("/@original", "PATCH"))
    assert edit.body["content"] == "done"


async def test_private_text_that_is_lost_goes_again_and_stays(wire, bot, script, monkeypatch):
    monkeypatch.setattr(responder, "UPLOAD_BY_SECONDS", -1)
    script.reply("export", Post(to=str(PLAYER), files=(File(name="a.toml", data=b"x"),)))
    wire.fail("/@original", cut)
    await wire.interact({"name": "export"}, author=PLAYER)
    await until(lambda: wire.asked("/callback") and not bot._in_flight)
    assert [edit.files for edit in wire.asked("/@original", "PATCH")] == [{"a.toml": b"x"}] * 2
    assert not wire.posts and not wire.asked("/@original", "DELETE")


async def test_a_long_reply_goes_on_in_the_channel_from_the_page_that_was_lost(wire, bot, script):
    script.reply("order", Post(text="\n".join(["first", *["x" * 90] * 30, "last"])))
    wire.fail("/webhooks", cut)
    await wire.interact({"name": "order"})
    await until(lambda: wire.asked("/callback") and not bot._in_flight)
    [response], [rest] = wire.asked("/callback"), wire.texts
    assert "first" in response.body["data"]["content"] and rest.endswith("last")


async def test_a_private_follow_up_that_is_lost_needs_no_dm(wire, bot, script):
    script.reply("order", Post(text="the order"), Post(text="secret", to=str(PLAYER)))
    wire.fail("/webhooks", cut)
    await wire.interact({"name": "order"}, author=PLAYER)
    await until(lambda: wire.asked("/callback") and not bot._in_flight)
    _, again = wire.asked("/webhooks")
    assert again.body["content"] == "secret" and again.body["flags"] & EPHEMERAL
    assert not wire.posts
