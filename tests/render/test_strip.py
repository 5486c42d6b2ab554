import numpy as np
import pytest

from bot.render.badges import badges_by_unit
from bot.render.canvas import Canvas
from bot.render.lettering import caption, spelled
from bot.render.palette import BLUE, GOLD, RED
from bot.render.samples import crowd
from bot.scene import Scene
from bot.words import words_for
from engine.unit import Effect
from tests.support.pictures import Seen, field, greys_apart, scene, unit


def columns_of(seen, colour):
    return np.flatnonzero((seen.legend == colour).all(axis=2).any(axis=0))


def test_units_are_listed_in_turn_order_with_the_current_one_framed():
    battle = field(unit("Al", "B2"), unit("Bo", "H2", "red"), current=1)
    first, second = (Seen(battle.changed(order=order)) for order in ((1, 2), (2, 1)))
    assert columns_of(first, BLUE).max() < columns_of(first, RED).min()
    assert columns_of(second, RED).max() < columns_of(second, GOLD).min()
    assert columns_of(second, GOLD).min() < columns_of(second, BLUE).min()


def test_three_hp_of_twenty_is_a_red_figure_that_differs_from_two_on_a_phone():
    two, three, whole = (Seen(field(unit("Al", "B2", hp=hp, max_hp=20))) for hp in (2, 3, 20))
    assert columns_of(three, RED).size > 0 == columns_of(whole, RED).size
    phones = [seen.image.resize((400, 440)) for seen in (two, three)]
    under = [np.asarray(phone)[440 * two.sheet.height // two.image.height :] for phone in phones]
    assert greys_apart(*under) * under[0][..., 0].size >= 6


def test_a_band_gives_no_figure():
    banded = Seen(field(unit("Al", "B2", hp=2, max_hp=4, veiled=True)))
    assert not np.array_equal(banded.legend, Seen(field(unit("Al", "B2", hp=2, max_hp=4))).legend)


def test_a_token_wears_one_badge_and_the_strip_has_the_rest():
    one, three = (
        Seen(field(unit("Al", "D4", statuses=statuses)))
        for statuses in (("sleep",), ("sleep", "prone", "invisible"))
    )
    assert np.array_equal(one.cell("D4", 1), three.cell("D4", 1))
    assert not np.array_equal(one.legend[:60], three.legend[:60])


@pytest.mark.parametrize(
    "names", [("Poison", "Bless"), ("Marked", "Mighty"), ("毒", "猛毒"), ("🔥A", "🔥B"), ("!", "?")]
)
def test_effects_never_share_a_sign(names):
    battle = field(*(unit(f"U{i}", "A1", effects=(Effect(name=n),)) for i, n in enumerate(names)))
    (first,), (second,) = badges_by_unit(battle, battle.units, words_for("en")).values()
    assert (first.emoji, first.letters) != (second.emoji, second.letters)
    assert (first.meaning, second.meaning) == names


def test_a_crowd_does_not_lengthen_the_strip_and_the_current_unit_stays_in_it():
    some, many = (Seen(Scene(battle=crowd(20, count), whole=True)) for count in (20, 150))
    assert len(some.legend) == len(many.legend) < many.image.width / 3
    assert columns_of(many, GOLD).size > 150


def test_a_unit_outside_the_crop_is_not_listed():
    near, far = unit("Al", "B2"), unit("Bo", "AN40", "red")
    seen = Seen(scene(field(near, far, side=40, current=1)))
    assert columns_of(seen, RED).min() > seen.image.width * 0.8  # Only its pin in the locator.


def test_concentration_keeps_its_place_among_many_states():
    effects = tuple(Effect(name=name) for name in ("Aa", "Bb", "Cc", "Dd", "Ee", "Ff", "Gg"))
    plain, intent = (
        Seen(field(unit("Al", "D4", effects=effects, concentrating=spell)))
        for spell in (None, "Bless")
    )
    assert not np.array_equal(plain.legend[:60], intent.legend[:60])


@pytest.mark.parametrize("name", ["ゴブリンA", "Old Tom 2", "寿限無寿限無五劫の"])
def test_a_name_stamped_letter_by_letter_reads_as_its_caption(name):
    whole, letters = Canvas(300, 0, 60), Canvas(300, 0, 60)
    sprite = caption(name, 26, "light", 200)
    whole.press([(sprite, 20 + sprite.anchor[0], 30)])
    letters.press(spelled(name, 26, "light", 200, 20, 30))
    assert (whole.pixels != letters.pixels).sum() < np.count_nonzero(whole.pixels) / 50
