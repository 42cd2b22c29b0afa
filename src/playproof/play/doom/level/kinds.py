"""What a player would call the engine's own things, and how its weapons are best used."""

from typing import NamedTuple

from playproof.play.assignment import ThingKind, ThingRole

NAMES = {
    ThingRole.ENEMY: {
        "Zombieman": "zombie", "ShotgunGuy": "shotgun zombie", "ChaingunGuy": "minigun zombie", "DoomImp": "imp",
        "Demon": "demon", "Spectre": "spectre", "LostSoul": "flying skull", "Cacodemon": "floating demon",
        "HellKnight": "knight", "BaronOfHell": "baron", "Arachnotron": "spider", "PainElemental": "skull spawner",
        "Revenant": "rocket skeleton", "Fatso": "flame giant", "Archvile": "necromancer",
        "SpiderMastermind": "giant spider", "Cyberdemon": "rocket giant", "WolfensteinSS": "soldier",
    },
    ThingRole.KEY: {
        "BlueCard": "blue key", "RedCard": "red key", "YellowCard": "yellow key",
        "BlueSkull": "blue skull key", "RedSkull": "red skull key", "YellowSkull": "yellow skull key",
    },
    ThingRole.WEAPON: {
        "Fist": "fist", "Chainsaw": "chainsaw", "Pistol": "pistol", "Shotgun": "shotgun",
        "SuperShotgun": "double shotgun", "Chaingun": "chaingun", "RocketLauncher": "rocket launcher",
        "PlasmaRifle": "plasma rifle", "BFG9000": "energy cannon",
    },
    ThingRole.AMMO: {
        "Clip": "bullets", "ClipBox": "box of bullets", "Shell": "shells", "ShellBox": "box of shells",
        "RocketAmmo": "rocket", "RocketBox": "box of rockets", "Cell": "energy cell", "CellPack": "energy pack",
        "Backpack": "backpack",
    },
    ThingRole.HEALTH: {
        "HealthBonus": "health bonus", "Stimpack": "stimpack", "Medikit": "medikit", "Soulsphere": "health sphere",
        "Megasphere": "megasphere", "Berserk": "berserk pack",
    },
    ThingRole.ARMOUR: {"ArmorBonus": "armour bonus", "GreenArmor": "light armour", "BlueArmor": "heavy armour"},
    ThingRole.POWERUP: {
        "RadSuit": "hazard suit", "InvulnerabilitySphere": "invulnerability", "BlurSphere": "invisibility",
        "Allmap": "area map", "Infrared": "night goggles",
    },
    ThingRole.BARREL: {"ExplosiveBarrel": "explosive barrel"},
    ThingRole.FIXTURE: {"BossBrain": "boss brain", "CommanderKeen": "hanging captive"},
}  # fmt: skip
STOCK = {name: ThingKind(word, role) for role, words in NAMES.items() for name, word in words.items()}
PICKUPS = {
    ThingRole.KEY,
    ThingRole.ITEM,
    ThingRole.WEAPON,
    ThingRole.AMMO,
    ThingRole.HEALTH,
    ThingRole.ARMOUR,
    ThingRole.POWERUP,
}


class Weapon(NamedTuple):
    slot: int
    ammo: str | None
    round: int
    """The ammunition that one shot takes."""
    range: float
    """Beyond this it is mostly wasted."""


# Best first.
WEAPONS = {
    "PlasmaRifle": Weapon(6, "Cell", 1, 700),
    "SuperShotgun": Weapon(3, "Shell", 2, 350),
    "Chaingun": Weapon(4, "Clip", 1, 1600),
    "Shotgun": Weapon(3, "Shell", 1, 700),
    "Pistol": Weapon(2, "Clip", 1, 1600),
    "RocketLauncher": Weapon(5, "RocketAmmo", 1, 1600),
    "BFG9000": Weapon(7, "Cell", 40, 700),
    "Chainsaw": Weapon(1, None, 0, 60),
    "Fist": Weapon(1, None, 0, 60),
}
