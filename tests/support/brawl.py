"""Random battles in the shipped arenas, with random declarations of every kind, legal or not."""

from random import Random
from typing import get_args

from bot.formats import catalog
from engine import actions as kinds
from engine import corrections
from engine.board.cell import Cell, Direction
from engine.combat.harm import heal, hurt
from engine.guidance import legal, openings_here, reach_for
from engine.setup import add_unit
from engine.space import nearest_room
from engine.terms import STATUSES, Element, Mode, WeaponKind
from engine.unit import Effect, Unit, Weapon

ARENAS = ("classroom", "field", "tenkankyu")
_DOORWAY = Cell(1, 6)


def random_battle(rng: Random, arena: str):
    """Eight units and two golems, close enough together to meet at once."""
    battle = catalog.arena(arena, "en").with_options(
        engaged_move=rng.choice(["shift_or_leave"] * 3 + ["one_cell"]),
        weapons_in_hand=rng.choice(["all", "one"]),
        initiative_order=rng.choice(["high", "low"]),
    )
    board = battle.board
    centre = rng.choice([_DOORWAY, Cell(board.width // 2, board.height // 2)])
    for place in range(10):
        unit = random_unit(rng, f"unit {place}", ("blue", "red")[place % 2])
        if place < 2:
            unit = unit.changed(tags=("mount", "golem"), seats=2, hidden=False)
        unit = unit.changed(size=rng.choice(["medium"] * (1 if place < 2 else 7) + ["large"]))
        near = Cell(centre.x + rng.randint(-3, 3), centre.y + rng.randint(-3, 3))
        unit, golem = unit.changed(at=nearest_room(battle, unit, near)), battle.by_id.get(place - 1)
        if place in (2, 3) and rng.random() < 0.6:
            seat = {"at": golem.at, "altitude": golem.altitude, "riding": golem.id}
            unit = unit.changed(size="medium", hidden=False, **seat)
        battle = add_unit(battle, unit)
    return battle


def random_unit(rng: Random, name: str, team: str):
    hp, can_fly = rng.randint(5, 30), rng.random() < 0.3
    weapons = (
        Weapon(name=kind, kind=kind, damage="2D6", element=rng.choice([None, *get_args(Element)]))
        for kind in rng.sample(get_args(WeaponKind), rng.randint(0, 4))
    )
    return Unit(
        id=0,
        name=name,
        at=Cell(0, 0),
        team=team,
        player=rng.choice([None, name]),
        facing=rng.choice(list(Direction)),
        hidden=rng.random() < 0.2,
        hp=hp,
        max_hp=hp,
        ap=rng.randint(2, 6),
        move=rng.randint(1, 5),
        hit=rng.randint(40, 120),
        defence=rng.randint(0, 50),
        armour=rng.randint(0, 3),
        level=rng.choice([10, 30]),
        extra_targets=rng.randint(0, 2),
        detection=rng.choice([0, 4]),
        can_fly=can_fly,
        altitude=rng.randint(0, 2) if can_fly else 0,
        tags=tuple(rng.sample(["striker", "zircon"], rng.randint(0, 1))),
        weapons=tuple(weapons),
    )


def interfere(play, rng: Random):
    """Something that a GM does in mid-battle."""
    unit, deed = rng.choice(play.battle.units), rng.randrange(7)
    if deed == 0:
        hurt(play, unit.id, 99)
    elif deed == 1:
        heal(play, unit.id, 99)
    elif deed == 2:
        corrections.amend(play, unit.changed(initiative=rng.randint(1, 5)))
    elif deed == 3 and len(play.battle.units) > 1:
        corrections.remove(play, unit.id)
    elif deed == 4:
        corrections.hide(play, unit.id)
    elif deed == 5:
        play.reveal(unit.id)
    else:
        new = random_unit(rng, f"unit {play.battle.next_id}", unit.team)
        new = new.changed(at=nearest_room(play.battle, new, unit.at))
        corrections.admit(play, add_unit(play.battle, new))
    corrections.resume(play)


def random_declaration(rng: Random, view, unit):
    if rng.random() < (0.04 if unit.ap_left and not unit.down else 0.4):
        return [kinds.End()]
    actions = [_action(rng, view, unit) for _ in range(rng.choice([1, 1, 1, 2, 2, 3]))]
    if rng.random() < 0.5 and (likely := _likely(rng, view, unit)):
        actions[0] = likely
    return actions


def _likely(rng, view, unit):
    """Something that is on offer, since blind choices are seldom legal."""
    gait = rng.choice(get_args(kinds.Gait))
    reach = reach_for(view, unit, gait)
    cells = [*reach.stops, *reach.falls] if reach else []
    mounts = [cell for cell in cells if any(u.seats and u.at == cell for u in view.units)]
    offers = [[opening.actions[0] for opening in openings_here(view, unit)]]
    offers += [[kinds.Move(gait, cell) for cell in group] for group in (cells, mounts)]
    offers.append([action for action in [kinds.Mount()] if legal(view, unit, [action])])
    return rng.choice(rng.choice([group for group in offers if group] or [[None]]))


def _action(rng, view, unit):
    def near(radius):
        return Cell(*(axis + rng.randint(-radius, radius) for axis in unit.at))

    nearest = sorted(view.units, key=lambda other: view.board.grid.distance(unit.at, other.at))
    others = tuple(other.id for other in rng.sample(nearest[:5], min(len(nearest), 2)))
    other, item = others[0], rng.choice(["", "rope", *(weapon.name for weapon in unit.weapons)])
    some = others[: rng.choice([1, 1, 2])]
    effect = Effect(
        name=rng.choice("ab"),
        turns=rng.choice([None, 1]),
        changes={rng.choice(["ap", "move", "max_hp", "hit"]): rng.randint(-8, 3)},
        statuses=tuple(rng.sample(STATUSES, rng.randint(0, 1))),
    )
    weights = {
        kinds.Move("walk", near(3), (near(2),) * (rng.random() < 0.1)): 6,
        kinds.Move("walk", view.by_id[other].at): 2,
        kinds.Move("run", near(3)): 3,
        kinds.Move("step", near(1)): 4,
        kinds.Face(rng.choice(list(Direction))): 1,
        kinds.Fly(rng.randint(0, 3)): 2,
        kinds.Dive(rng.choice([None, 0, 10, 99])): 1,
        kinds.SetMode(rng.choice(get_args(Mode))): 0.3,
        kinds.Attack(rng.choice(get_args(kinds.AttackVerb)), some, rng.choice([None, item])): 16,
        kinds.Heal(other): 2,
        kinds.Sense(): 0.2,
        kinds.Seek(): 0.5,
        kinds.Minor(rng.choice(get_args(kinds.MinorVerb)), item, other): 1,
        kinds.Door(rng.random() < 0.5): 2,
        kinds.Mount(rng.choice([None, other])): 5,
        kinds.Dismount(rng.choice([None, near(1)])): 1,
        kinds.Do("shout", rng.randint(0, 3)): 0.2,
        kinds.Wait(): 0.3,
        kinds.Delay(rng.choice([None, other])): 1,
        kinds.End(): 0.5,
    }
    choices = [*weights, kinds.Support(some, effect), kinds.Ward(effect, rng.choice([None, 1, 20]))]
    return rng.choices(choices, [*weights.values(), 0.7, 0.3])[0]
