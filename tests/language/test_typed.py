import pytest

from bot.language.places import read_cell as cell
from bot.language.reader import read
from bot.language.reading import Declaration
from engine import actions as act
from engine import limits
from engine.board.cell import Direction
from engine.unit import Effect, Skill
from tests.support.speech import heard, stage

BOB, ORC, WOLF = 2, 3, 4
BATTLE = stage(
    {"Ann": "E5", "Bob": "C5"},
    {"Orc": "E2", "Wolf": "H5"},
    skills=(Skill(name="war cry", kind="strengthen"),),
)
BLESSING = Effect(name="祝福", turns=3, changes={"hit": 10})


def commanded(text, battle=BATTLE):
    return read(text, battle, battle.units[0], commanded=True)


@pytest.mark.parametrize(
    ("forms", "action"),
    [
        ("walk C4|walkC4|歩行C4|歩行　ｃ４", act.Move("walk", cell("C4"))),
        (
            "walk C4 via A2 B3|歩行C4経由A2 B3",
            act.Move("walk", cell("C4"), (cell("A2"), cell("B3"))),
        ),
        ("run E1|走行E1", act.Move("run", cell("E1"))),
        ("step D5|自由移動D5", act.Move("step", cell("D5"))),
        ("jump E3|跳躍E3", act.Move("walk", cell("E3"))),
        ("walk ZZ999", act.Move("walk", cell("ZZ999"))),
        ("wait|待機|移動待機", act.Wait()),
        ("face E|face east|face Wolf|face H5|向き東|向き変更 E", act.Face(Direction.E)),
        ("fly|fly 1|飛行|高度変更1", act.Fly(1)),
        ("land|着地|fly 0", act.Fly(0)),
        ("dive|潜水", act.Dive()),
        ("dive 20|dive 20ft|潜水20", act.Dive(20)),
        ("surface|浮上", act.Dive(0)),
        ("attack Orc|attackOrc|攻撃Orc|近接 orc|attack E2", act.Attack("attack", (ORC,))),
        ("attack Bob", act.Attack("attack", (BOB,))),
        (
            "shoot Orc with 短弓|attack Orc with 短弓|射撃Orc 短弓",
            act.Attack("shoot", (ORC,), "短弓"),
        ),
        ("shoot Orc with 長剣", act.Attack("shoot", (ORC,), "長剣")),
        ("cast Orc Wolf|魔法 Orc Wolf|cast Orc, Wolf", act.Attack("cast", (ORC, WOLF))),
        ("cast Bob", act.Attack("cast", (BOB,))),
        ("heal Bob|回復Bob", act.Heal(BOB)),
        ("heal me with 祈り", act.Heal(1, "祈り")),
        ("support Bob 祝福 hit+10 3T|補助Bob 祝福 命中+10 3ターン", act.Support((BOB,), BLESSING)),
        ("干渉 Orc Wolf", act.Support((ORC, WOLF), Effect(name=""))),
        ("ward|防御魔法", act.Ward(Effect(name=""))),
        ("ward radius 2 祝福 hit+10 3T|防御魔法半径2 祝福 命中+10 3T", act.Ward(BLESSING, 2)),
        ("ward 4m", act.Ward(Effect(name=""), 2)),
        ("skill war cry Bob|スキル War Cry Bob", act.UseSkill("war cry", BOB)),
        ("sense Magic, nearby|感知 Magic, nearby", act.Sense("Magic, nearby")),
        ("seek|看破", act.Seek()),
        ("lie|伏せる", act.Minor("lie")),
        ("stand|立つ", act.Minor("stand")),
        ("crouch|しゃがむ", act.Minor("crouch")),
        ("drop Torch|捨てるTorch", act.Minor("drop", "Torch")),
        ("takeout ロープ|取り出す ロープ", act.Minor("take_out", "ロープ")),
        ("equip 短弓|装備短弓", act.Minor("equip", "短弓")),
        ("sheathe|収める", act.Minor("sheathe")),
        (
            "give Red Key to Bob|渡す Red Key Bob|渡すRed KeyをBobに",
            act.Minor("hand_over", "Red Key", BOB),
        ),
        ("use 薬|使用薬", act.Minor("use", "薬")),
        ("equip|装備", act.Minor("equip")),
        ("open|開ける", act.Door(True)),
        ("close E4|close N|閉める北", act.Door(False, cell("E4"))),
        ("mount|搭乗", act.Mount()),
        ("cling Orc|取り付くOrc", act.Mount(ORC, cling=True)),
        ("dismount D5|降りるD5", act.Dismount(cell("D5"))),
        ("mode swim|移動方法 泳ぐ", act.SetMode("swim")),
        ("do Pull lever 2, hard 1|行動 Pull lever 2, hard 1AP", act.Do("Pull lever 2, hard", 1)),
        ("delay|遅延", act.Delay()),
        ("delay Bob|行動遅延Bob", act.Delay(BOB)),
        ("end|終了", act.End()),
    ],
)
def test_each_form_is_read_alone_and_in_a_chain(forms, action):
    for form in forms.split("|"):
        assert commanded(form) == Declaration((action,)), form
        for link in (", ", "、", "→", " then "):
            assert commanded(f"{form}{link}end") == Declaration((action, act.End())), form + link


@pytest.mark.parametrize(
    "name",
    [
        "end",
        "with",
        "Orc, the Red",
        "攻撃しない",
        "me",
        "「影」",
        "(ghost)",
        "🐉",
        "7",
        "Orc 2",
        "to",
        "N?",
    ],
)
def test_an_exact_name_wins_whatever_it_holds(name):
    battle = stage({"Ann": "E5"}, {"Orc": "E2", name: "H5"})
    assert commanded(f"shoot {name} with 短弓, face {name}, give key to {name}", battle) == (
        Declaration(
            (
                act.Attack("shoot", (3,), "短弓"),
                act.Face(Direction.E),
                act.Minor("hand_over", "key", 3),
            )
        )
    )


def test_a_jump_changes_the_mode_for_one_walk():
    battle = stage({"Ann": "E5"}, {}, rules="d20", mode="climb")
    walk = act.Move("walk", cell("E3"))
    assert commanded("jump E3", battle).actions == (act.SetMode("jump"), walk, act.SetMode("climb"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("attack Orcc", "near_unit"),
        ("cast Orc Dragon", "unit_or_spell"),
        ("attack A1", "nobody_at"),
        ("attack Orc with Excalibur", "unknown_weapon"),
        ("walk E3, frobnicate", "unknown_word"),
        ("walk", "missing_place"),
        ("face", "missing_direction"),
        ("takeout", "missing_item"),
        ("mode", "missing_mode"),
        ("mode teleport", "missing_mode"),
        ("do pull the lever", "missing_cost"),
        ("support Bob haste mvoe+2", "effect_part"),
        ("", "no_action"),
    ],
)
def test_a_bad_command_names_its_fault(text, reason):
    assert commanded(text).refusal.reason == f"language.{reason}"


def test_a_chain_has_a_limit():
    assert len(commanded(",".join(["face N"] * limits.CHAIN)).actions) == limits.CHAIN
    assert heard(",".join(["face N"] * (limits.CHAIN + 1)), BATTLE, True) == "!too_big"


def test_with_no_target_it_asks_unless_there_is_one_enemy():
    options = commanded("attack").options
    assert options == ((act.Attack("attack", (ORC,)),), (act.Attack("attack", (WOLF,)),))
    one_left = BATTLE.with_units(BATTLE.by_id[ORC].changed(hp=0))
    assert heard("attack", one_left, True) == "attack Wolf"
