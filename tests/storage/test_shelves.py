from bot.model.store import Put, PutImage
from tests.support.tally import new_session, saving, unit

FACE = PutImage(digest="f" * 64, data=b"a face")


def hero(name="Hero", data=b"sheet", images=(FACE.digest,)):
    return Put(shelf="character", owner="alice", name=name, data=data, images=images)


def showing_face(call):
    return saving(new_session(call, units=(unit(portrait=FACE.digest),)))


async def readable(tally, server="server", user="gm"):
    archive = await tally.archive(server=server, user=user)
    return await archive.images(server, {FACE.digest}) == {FACE.digest: FACE.data}


def pictures(tally):
    return tally.count("parts WHERE key LIKE 'image:%'")


async def test_an_item_is_saved_replaced_and_deleted(tally):
    await tally.write(hero("B"), hero("A"), hero("A", b"newer"))
    archive = await tally.archive()
    assert await archive.names("character", "alice") == ["A", "B"]
    assert await archive.get("character", "alice", "A") == b"newer"
    await tally.write(hero("A", None))
    assert await archive.names("character", "alice") == ["B"]


async def test_a_portrait_travels_with_its_user_only(tally):
    await tally.write(hero(), FACE, user="alice")
    assert await readable(tally, "other", "alice")
    assert not await readable(tally, "other", "bob")


async def test_a_battle_keeps_a_portrait_after_its_character_is_gone(tally):
    await tally.write(hero(), FACE, user="alice")
    await tally.do(showing_face, user="alice", server="other")
    await tally.write(hero(data=None), user="alice")
    assert await readable(tally, "other", "bob")
    await tally.tables.server_left("other")
    assert pictures(tally) == 0


async def test_naming_a_hash_does_not_fetch_anothers_picture(tally):
    await tally.write(hero(), FACE, user="alice")
    await tally.do(showing_face, user="bob", server="other")
    assert not await readable(tally, "other", "bob")


async def test_a_renamed_character_keeps_its_portrait(tally):
    await tally.write(hero(), FACE, user="alice")
    await tally.write(hero(data=None), hero("Heroine"), user="alice")
    assert await readable(tally, user="alice")


async def test_a_picture_that_nothing_uses_is_not_kept(tally):
    await tally.write(FACE)
    assert pictures(tally) == 0
    await tally.write(hero(), FACE, user="alice")
    assert pictures(tally) == 1
    await tally.write(hero(images=()), user="alice")
    assert pictures(tally) == 0


async def test_a_servers_settings_apply_at_once_and_only_there(tally):
    assert await tally.tables.prefix("server") == "!"
    await tally.write(Put(shelf="server", owner="server", name="", data=b'{"prefix": "?"}'))
    assert await tally.tables.prefix("server") == "?"
    assert (await tally.call()).prefix == "?"
    assert await tally.tables.prefix("other") == "!"


async def test_a_note_survives_a_restart(tally):
    assert await tally.tables.note("sync") is None
    await tally.tables.set_note("sync", "1")
    await tally.tables.set_note("sync", "2")
    await tally.restart()
    assert await tally.tables.note("sync") == "2"
