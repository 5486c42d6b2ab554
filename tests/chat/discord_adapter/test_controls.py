from bot.model.messages import Button, Field, Form, Menu, Post

STAMP = "s" * 24
FORM = Form(
    label="Edit " * 20,
    command="char edit",
    fields=(
        Field(key="name", label="Name " * 20, value="Alice", required=True),
        Field(key="hp", label="HP"),
        Field(key="notes", label="Notes", long=True),
    ),
)


def offering(script, *controls):
    script.reply("board", Post(text="turn", controls=controls, stamp=STAMP))


async def test_buttons_and_menus_survive_a_restart(staged, script):
    long = "attack a|b " + "あ" * 59
    menu = Menu(label="Walk", options=(Button(label="E3", command=long),))
    offering(script, Button(label="Hit", command=long), menu)
    await staged.say("!board")
    await staged.restart()
    for label in ("Hit", "E3"):
        await staged.press(label, staged.alice)
        heard = script.heard.pop()
        assert (heard.text, heard.stamp, heard.addressed) == (long, STAMP, True)
        assert heard.user == str(staged.alice.id)


async def test_buttons_outlive_an_ephemeral_messages_quarter_of_an_hour(staged, script):
    end = (Button(label="End", command="end"),)
    script.reply("board", Post(text="menu", to=str(staged.gm.id), controls=end))
    script.reply("order", Post(text="turn", controls=end))
    turn = await staged.say("!order")
    await staged.slash("board")
    assert (await staged.press("End", on=turn, pause=16 * 60)).text.endswith("\n1")


async def test_any_controls_keep_to_discords_limits(staged, script):
    same = Button(label="x" * 200, command="end")
    menus = [Menu(label="m" * 200, options=(same,) * 30)] * 4
    too_long = Button(label="long", command="y" * 100)
    offering(script, *[same] * 7, *menus, Menu(label="empty", options=()), too_long)
    seen = await staged.say("!board")
    rows = [[row["components"] for row in message.components] for message in seen.public]
    assert [[len(row) for row in message] for message in rows] == [[5, 2, 1, 1, 1], [1]]
    items = [item for message in rows for row in message for item in row]
    assert len({item["custom_id"] for item in items}) == len(items)
    assert all(len(item["custom_id"]) <= 100 and len(item.get("label", "")) <= 80 for item in items)
    assert len({option["value"] for option in items[-1]["options"]}) == 25


async def test_a_double_click_takes_effect_once(staged, script):
    offering(script, Button(label="Add", command="add"))
    await staged.say("!board")
    assert (await staged.press("Add")).text.endswith("\n1")
    assert (await staged.press("Add", pause=0.2)).all == []
    assert (await staged.press("Add", staged.alice, pause=0)).text.endswith("\n2")
    assert (await staged.press("Add", pause=2)).text.endswith("\n3")


async def test_an_open_form_can_be_sent_after_a_restart(staged, script):
    offering(script, FORM)
    [label] = (await staged.say("!board")).controls
    opened = await staged.press(label)
    assert opened.result.modal["components"][0]["component"]["value"] == "Alice"
    await staged.restart()
    await staged.fill(opened, name="Alicia", notes="one\ntwo")
    heard = script.heard[-1]
    assert (heard.text, heard.stamp) == ("char edit\nname=Alicia\nnotes=one\ntwo", STAMP)


async def test_a_forms_button_lapses_politely_with_a_restart(staged, script):
    offering(script, FORM)
    [label] = (await staged.say("!board")).controls
    await staged.restart()
    seen = await staged.press(label)
    assert seen.public == [] and "expired" in seen.private_text
