import pytest

from bot.formats.faces import face_for, status_icon
from bot.formats.shipped import ruleset_names, templates
from bot.words import LANGS
from engine.terms import STATUSES
from tests.support.table import Chat

CLASSES = (
    "Barbarian Bard Cleric Druid Fighter Monk Paladin Ranger Rogue Sorcerer Warlock Wizard",
    "バーバリアン バード クレリック ドルイド ファイター モンク パラディン レンジャー ローグ"
    " ソーサラー ウォーロック ウィザード",
)
TYPES = (
    "aberration beast celestial construct dragon elemental fey fiend giant humanoid monstrosity"
    " ooze plant undead",
    "異形 野獣 セレスチャル 人造 ドラゴン エレメンタル フェイ フィーンド 巨人 人型生物 怪物 粘体"
    " 植物 アンデッド",
)


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_every_template_has_one_face_in_both_languages(ruleset):
    first, second = ([face_for(name) for name in templates(ruleset, lang)] for lang in LANGS)
    assert first == second
    assert None not in first


@pytest.mark.parametrize(("names", "distinct"), [(CLASSES, 12), (TYPES, 14)])
def test_classes_and_creature_types_each_have_their_own(names, distinct):
    english, japanese = ([face_for(name) for name in line.split()] for line in names)
    assert english == japanese
    assert len(set(english) - {None}) == distinct


def test_every_status_has_its_own_icon():
    assert len({status_icon(status) for status in STATUSES} - {None}) == len(STATUSES)


@pytest.mark.parametrize(
    ("name", "face"),
    [
        *(("Goblin Archer 2", "🧌"), ("Giant Wolf Spider", "🕷"), ("Swarm of Rats", "🐀")),
        *(("ダイアウルフB", "🐺"), ("ｽｹﾙﾄﾝ", "💀"), ("Orc🔥", "🔥"), ("🧙‍♀️Mira", "🧙‍♀️")),
        *(("Beatrice", None), ("ベアトリス", None), ("熊谷", None), ("Ann-Marie #2", None)),
    ],
)
def test_a_name_calls_for_a_face(name, face):
    assert face_for(name) == face


async def test_an_icon_is_set_kept_and_cleared_from_chat(tmp_path):
    async with Chat(tmp_path / "gunbai.db") as chat:

        async def icon_after(line):
            assert (await chat.say(line)).status == "ok"
            return (await chat.say("!board")).scene.battle.units[-1].icon

        await chat.say("!new")
        assert await icon_after("!spawn Ann mage C3") == "🧙"
        assert await icon_after("!set Ann icon 🧝‍♀️") == "🧝‍♀️"
        assert await icon_after("!設定 Ann アイコン 狼") == "🐺"
        for bad in ("xyzzy", "🧙🧙", "<:orc:123456>"):
            assert (await chat.say(f"!set Ann icon {bad}")).status != "ok"
        assert await icon_after("!set Ann icon none") is None
        await chat.say("!char Mira archer icon=🦊")
        assert await icon_after("!join Mira") == "🦊"
