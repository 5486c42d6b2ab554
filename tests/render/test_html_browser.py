"""The replay page in Chromium, at the width of a phone."""

import shutil

import pytest

from tests.support.dungeons import dungeon

pytestmark = pytest.mark.browser

NAME = "<img src=a onerror=alert(1)>"
TEAM = '"><svg onload=alert(2)>'
TITLE = "</title></h1><script>alert(3)</script>"
PLAYER = "<iframe src=b></iframe>"
NARRATION = "</p><link rel=stylesheet href=c> {{ 7 * 7 }} &amp; " + "W" * 300
SPEECH = '"</style><style>@import url(d);</style> it\'s <b>me</b>"'
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


async def hostile_page(chat):
    hero = {"name": NAME, "team": TEAM, "at": "A1", "player": "alice"}
    await chat.load(dungeon(["......"] * 3, hero, {"name": "Orc", "team": "red"}, fog="off"))
    for line in (f"!title {TITLE}", "!start", f"!say {NARRATION}"):
        assert (await chat.say(line)).status == "ok"
    for line in ("!walk B2", SPEECH, "!end"):
        await chat.say(line, "alice", user_name=PLAYER)
    await chat.say("!finish")
    return (await chat.press("Replay page")).files["replay.html"]


async def test_text_stays_text_and_nothing_is_fetched(chat, tmp_path):
    from playwright.async_api import async_playwright

    file = tmp_path / "replay.html"
    file.write_bytes(await hostile_page(chat))
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on the PATH"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        # The page's own policy is lifted, so that it hides no fault in the escaping.
        page = await browser.new_page(viewport={"width": 400, "height": 4000}, bypass_csp=True)
        requests, dialogs = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("dialog", lambda dialog: dialogs.append(dialog.message) or dialog.dismiss())
        await page.goto(file.as_uri(), wait_until="networkidle")

        assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]
        assert dialogs == []
        assert await page.locator("script, iframe, svg, body link, body style").count() == 0
        assert TITLE in await page.title()
        shown = {
            "h1": TITLE,
            ".narration p": NARRATION,
            ".speech p": SPEECH,
            ".speech b": NAME,
            ".speech small": PLAYER,
            ".cast h3": TEAM,
        }
        assert {where: await page.locator(where).first.text_content() for where in shown} == shown
        loaded = await page.evaluate("[...document.images].map(i => [i.naturalWidth, i.alt])")
        assert len(loaded) == 2
        assert all(width > 400 and NAME in alt for width, alt in loaded)
        assert await page.evaluate("document.documentElement.scrollWidth") == 400
        await browser.close()
