"""Made-up monsters, in each form that a bestiary may come in."""

import random

BITE = (
    "Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 12 (2d8 + 3) piercing damage"
    " plus 3 (1d6) acid damage. If the target is a creature, it must succeed on a DC 13 Strength"
    " saving throw or be knocked prone."
)
CLAW = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) slashing damage."
BREATH = (
    "The lurker exhales mud in a 15-foot cone. Each creature in that area must make a DC 12"
    " Dexterity saving throw, taking 14 (4d6) acid damage on a failed save, or half as much damage"
    " on a successful one."
)
MULTIATTACK = "The lurker makes three attacks: one with its bite and two with its claws."
REEK = "Flies follow the lurker wherever it goes."
SCORES = {
    "strength": 17,
    "dexterity": 12,
    "constitution": 15,
    "intelligence": 3,
    "wisdom": 10,
    "charisma": 5,
}
PROOF = "cold; bludgeoning, piercing, and slashing from nonmagical attacks"
_ACTIONS = [
    {"name": "Multiattack", "desc": MULTIATTACK},
    {"name": "Bite", "desc": BITE},
    {"name": "Claw", "desc": CLAW},
]
_COMMON = {"name": "Bog Lurker", "hit_points": 45, "alignment": "unaligned"}

DATABASE = _COMMON | SCORES | {
    "index": "bog-lurker",
    "size": "Large",
    "type": "monstrosity",
    "armor_class": [{"type": "natural", "value": 13}],
    "speed": {"walk": "20 ft.", "swim": "40 ft."},
    "proficiencies": [
        {"value": 4, "proficiency": {"name": "Saving Throw: CON"}},
        {"value": 3, "proficiency": {"name": "Skill: Stealth"}},
    ],
    "damage_vulnerabilities": ["fire"],
    "damage_resistances": PROOF.split("; "),
    "damage_immunities": ["acid"],
    "condition_immunities": [{"index": "prone", "name": "Prone"}],
    "senses": {"darkvision": "60 ft.", "passive_perception": 10},
    "challenge_rating": 0.5,
    "special_abilities": [{"name": "Reek", "desc": REEK}],
    "actions": [
        *_ACTIONS,
        {"name": "Mud Breath", "desc": BREATH}
        | {"usage": {"type": "recharge on roll", "min_value": 5}},
    ],
}  # fmt: skip

OPEN5E_1 = _COMMON | SCORES | {
    "slug": "bog-lurker",
    "size": "Large",
    "type": "Monstrosity",
    "armor_class": 13,
    "speed": {"walk": 20, "swim": 40},
    "strength_save": None,
    "constitution_save": 4,
    "skills": {"stealth": 3},
    "damage_vulnerabilities": "fire",
    "damage_resistances": PROOF,
    "damage_immunities": "acid",
    "condition_immunities": "prone",
    "senses": "darkvision 60 ft., passive Perception 10",
    "challenge_rating": "1/2",
    "cr": 0.5,
    "special_abilities": [{"name": "Reek", "desc": REEK}],
    "actions": [*_ACTIONS, {"name": "Mud Breath (Recharge 5-6)", "desc": BREATH}],
    "reactions": "",
    "legendary_actions": None,
}  # fmt: skip

OPEN5E_2 = _COMMON | {
    "key": "bog-lurker",
    "size": {"name": "Large", "key": "large"},
    "type": {"name": "Monstrosity", "key": "monstrosity"},
    "armor_class": 13,
    "speed": {"walk": 20.0, "unit": "feet", "swim": 40.0},
    "speed_all": {"walk": 20.0, "unit": "feet", "swim": 40.0, "climb": 10.0, "hover": False},
    "ability_scores": SCORES,
    "saving_throws": {"constitution": 4},
    "skill_bonuses": {"stealth": 3},
    "resistances_and_immunities": {
        "damage_vulnerabilities": [{"name": "Fire", "key": "fire"}],
        "damage_resistances_display": PROOF,
        "damage_immunities": [{"name": "Acid", "key": "acid"}],
        "condition_immunities_display": "prone",
    },
    "darkvision_range": 60.0,
    "blindsight_range": None,
    "challenge_rating_decimal": "0.500",
    "traits": [{"name": "Reek", "desc": REEK}],
    "actions": [
        {"name": "Mud Breath", "desc": BREATH, "order_in_statblock": 3}
        | {"usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5}},
        *(one | {"order_in_statblock": n} for n, one in enumerate(_ACTIONS)),
    ],
}  # fmt: skip

PASTED_2014 = f"""Bog Lurker
Large monstrosity, unaligned
Armor Class 13 (natural armor)
Hit Points 45 (6d10 + 12)
Speed 20 ft., swim 40 ft.
STR DEX CON INT WIS CHA
17 (+3) 12 (+1) 15 (+2) 3 (−4) 10 (+0) 5 (−3)
Saving Throws Con +4
Skills Stealth +3
Damage Vulnerabilities fire
Damage Resistances {PROOF}
Damage Immunities acid
Condition Immunities prone
Senses darkvision 60 ft., passive Perception 10
Challenge 1/2 (100 XP)
Reek. {REEK}
Actions
Multiattack. {MULTIATTACK}
Bite. {BITE}
Claw. {CLAW}
Mud Breath (Recharge 5–6). {BREATH}
"""

PASTED_2024 = """Fen Stalker
Medium or Small Fey (Goblinoid), Chaotic Neutral
AC 15 Initiative +4 (14)
HP 22 (4d8 + 4)
Speed 30 ft., Fly 40 ft. (hover)
MOD SAVE MOD SAVE MOD SAVE
Str 8 −1 −1 Dex 15 +2 +4 Con 12 +1 +1
Int 10 +0 +0 Wis 8 −1 −1 Cha 8 −1 −1
Skills Stealth +6
Immunities Poison; Exhaustion, Poisoned
Senses Darkvision 60 ft.; Passive Perception 9
Languages Common
CR 1 (XP 200; PB +2)
Traits
Pack Tactics. The stalker fights better beside its friends.
Actions
Multiattack. The stalker makes two attacks, using Hook or Reed Bow in any combination.
Hook. Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Slashing damage, plus 2 (1d4) Slashing \
damage if the attack roll had Advantage. If the target is a Medium or smaller creature, it has the \
Grappled condition (escape DC 12).
Reed Bow. Ranged Attack Roll: +4, range 80/320 ft. Hit: 5 (1d6 + 2) Piercing damage.
Marsh Gas (Recharge 6). Constitution Saving Throw: DC 11, each creature in a 30-foot-long, \
5-foot-wide Line. Failure: 7 (2d6) Poison damage. Success: Half damage.
Bonus Actions
Glare (2/Day). Wisdom Saving Throw: DC 11, one creature the stalker can see within 30 feet. \
Failure: The target has the Frightened condition until the end of its next turn.
"""

_RIDERS = (
    "",
    " The target is grappled (escape DC 12). Until this grapple ends, the target is restrained.",
    " The target must succeed on a DC 12 Strength saving throw or be knocked prone.",
    " The target must make a DC 12 Constitution saving throw, taking 7 (2d6) poison damage on a"
    " failed save, or half as much damage on a successful one.",
    *(
        f" The target must succeed on a DC 11 Wisdom saving throw or be {condition} for 1 minute."
        " The target can repeat the saving throw at the end of each of its turns."
        for condition in ("paralyzed", "frightened", "blinded", "charmed", "stunned")
    ),
)


def made_up(seed, name=None):
    """As 5e-database has them, with a random body and random riders."""
    rng = random.Random(seed)
    reach = rng.choice(["Melee Weapon Attack: +6 to hit, reach 5 ft.", _thrown(rng), _shot(rng)])
    sting = f"{reach}, one target. Hit: 7 (2d4 + 2) piercing damage.{rng.choice(_RIDERS)}"
    actions = rng.sample(DATABASE["actions"], rng.randint(0, 4))
    return DATABASE | {
        "name": name or f"Lurker No{seed}",
        "size": rng.choice(["Tiny", "Small", "Medium", "Large", "Huge"]),
        "hit_points": rng.randint(5, 40),
        "speed": {"walk": "30 ft.", rng.choice(["fly", "swim", "climb", "burrow"]): "40 ft."},
        "condition_immunities": rng.sample(["prone", "grappled", "charmed"], rng.randint(0, 2)),
        "actions": [{"name": "Sting", "desc": sting}, *actions],
    }


def _thrown(rng):
    far = rng.choice(["20/60", "30/120"])
    return f"Melee or Ranged Weapon Attack: +6 to hit, reach 5 ft. or range {far} ft."


def _shot(rng):
    return f"Ranged {rng.choice(['Weapon', 'Spell'])} Attack: +6 to hit, range 60 ft."
