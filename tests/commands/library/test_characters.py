import io
import json

from PIL import Image


def png(colour="red"):
    buffer = io.BytesIO()
    Image.new("RGB", (64, 64), colour).save(buffer, "PNG")
    return buffer.getvalue()


async def unit(chat, name, **place):
    return next(unit for unit in (await chat.session(**place)).battle.units if unit.name == name)


async def test_a_character_is_made_edited_and_brought_to_another_server(chat_ja):
    await chat_ja.say("!キャラ リナ 弓兵 HP=28", "rina")
    await chat_ja.say("!キャラ 編集 リナ 命中=91 愛称=りっちゃん", "rina")
    await chat_ja.say("!キャラ リナ", "rina", files={"face.png": png()})
    place = {"server": "elsewhere", "channel": "there"}
    await chat_ja.say("!新規 d20", **place)
    heard = await chat_ja.say("!参加 リナ", "rina", **place)
    joined = await unit(chat_ja, "リナ", **place)
    assert (joined.hp, joined.hit, joined.player, joined.weapons[0].kind) == (28, 91, "rina", "bow")
    assert "リナ" in (await chat_ja.say("!状態 りっちゃん", **place)).text
    with_face = await chat_ja.draw(heard.scene, "elsewhere")
    assert with_face.data != (await chat_ja.draw(heard.scene, "a third")).data


async def test_a_roster_is_its_owner_s_alone(chat):
    await chat.say("!char Lina hp=28", "lina")
    assert await chat.complete("join", "name", user="lina") == ["Lina"]
    assert "Lina" not in (await chat.say("!char list", "other")).text.splitlines()[0]
    assert (await chat.say("!char delete Lina", "other")).code == "unknown_unit"
    await chat.say("!char delete lina", "lina")
    assert await chat.complete("join", "name", user="lina") == []


async def test_the_form_makes_one(chat):
    form = (await chat.say("!char")).post.controls[-1]
    values = {"name": "Sir Dan", "template": "knight", "more": "hp=44 move=4"}
    lines = [f"{field.key}={values.get(field.key, '')}" for field in form.fields]
    heard = await chat.say("\n".join([form.command, *lines]), addressed=True)
    assert '"Sir Dan" is saved' in heard.text and "HP 44" in heard.text


async def test_renaming_keeps_one_and_overwrites_none(chat):
    await chat.say("!char Lina hp=28")
    await chat.say("!char Dan hp=9")
    assert (await chat.say("!char Lina name=Dan")).status == "refused"
    assert (await chat.say("!char new Lina hp=1")).status == "refused"
    assert "HP 28" in (await chat.say("!char Lina name=Lin")).text
    assert await chat.complete("join", "name") == ["Dan", "Lin"]


async def test_pasted_ccfolia_says_what_was_read_and_what_was_not(chat):
    data = {"name": "Mira", "status": [{"label": "HP", "value": "21", "max": 21}]}
    heard = await chat.say("!char " + json.dumps({"kind": "character", "data": data}))
    assert "Mira: read" in heard.text and "Mira: defaults for" in heard.text
    assert "HP 21" in (await chat.say("!char Mira")).text


async def test_a_csv_from_japanese_excel_is_imported_and_spawned(chat_ja):
    roster = "名前,HP,移動力\r\n骸骨,12,2\r\n亡霊,8,4\r\n".encode("cp932")
    await chat_ja.say("!キャラ 取込", files={"敵.csv": roster})
    await chat_ja.say("!新規")
    heard = await chat_ja.say("!召喚 骸骨 x2")
    assert [unit["hp"] for unit in heard.state["units"].values()] == [12, 12]


async def test_forget_asks_first_and_leaves_the_battle_playable(chat):
    await chat.say("!char Lina hp=28", "u123")
    await chat.say("!new")
    await chat.say("!join Lina", "u123")
    await chat.say("!save camp")
    assert (await chat.say("!forget", "u123")).status == "asked"
    assert await chat.complete("join", "name", user="u123") == ["Lina"]
    await chat.say("!forget confirm", "u123")
    assert await chat.complete("join", "name", user="u123") == []
    assert b"u123" not in (await chat.say("!log export")).files["gunbai-log.txt"]
    assert b"u123" not in (await chat.say("!export camp")).files["camp.toml"]
    assert (await chat.say("!start")).state["turn"] == "Lina"
