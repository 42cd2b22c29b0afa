"""What each of the engine's line specials does to the sectors that it names."""

from dataclasses import dataclass
from enum import Enum, auto


class MoverKind(Enum):
    """What a line special sets going."""

    OPEN = auto()
    CLOSE = auto()
    LIFT = auto()
    """Down, and after a wait up again."""
    SHUTTLE = auto()
    """Down and up for ever."""
    FLOOR = auto()
    CEILING = auto()
    CRUSH = auto()
    STAIRS = auto()
    DONUT = auto()
    TELEPORT = auto()
    EXIT = auto()
    SCRIPT = auto()


class Destination(Enum):
    """Where a floor or a ceiling stops. All but the first three are measured among the sector's neighbours."""

    HERE = auto()
    OWN_FLOOR = auto()
    OWN_CEILING = auto()
    LOWEST_FLOOR = auto()
    HIGHEST_FLOOR = auto()
    NEXT_FLOOR_UP = auto()
    NEXT_FLOOR_DOWN = auto()
    LOWEST_CEILING = auto()
    HIGHEST_CEILING = auto()


@dataclass(frozen=True)
class Effect:
    move: MoverKind
    to: Destination = Destination.HERE
    offset: float = 0
    """Added to `to`. For stairs, the height of a step."""
    wait: int = 0
    """Tics before it goes back. 0 if it stays."""
    lock: int = 0


# The numbers of the specials in the Hexen and UDMF formats.
NAMES = {
    10: "Door_Close", 11: "Door_Open", 12: "Door_Raise", 13: "Door_LockedRaise", 20: "Floor_LowerByValue",
    21: "Floor_LowerToLowest", 22: "Floor_LowerToNearest", 23: "Floor_RaiseByValue", 24: "Floor_RaiseToHighest",
    25: "Floor_RaiseToNearest", 28: "Floor_RaiseAndCrush", 35: "Floor_RaiseByValueTimes8",
    36: "Floor_LowerByValueTimes8", 40: "Ceiling_LowerByValue", 41: "Ceiling_RaiseByValue",
    42: "Ceiling_CrushAndRaise", 43: "Ceiling_LowerAndCrush", 60: "Plat_PerpetualRaise", 62: "Plat_DownWaitUpStay",
    70: "Teleport", 71: "Teleport_NoFog", 74: "Teleport_NewMap", 75: "Teleport_EndGame", 80: "ACS_Execute",
    83: "ACS_LockedExecute", 200: "Generic_Floor", 201: "Generic_Ceiling", 202: "Generic_Door", 203: "Generic_Lift",
    204: "Generic_Stairs", 206: "Plat_DownWaitUpStayLip", 207: "Plat_PerpetualRaiseLip", 217: "Stairs_BuildUpDoom",
    226: "ACS_ExecuteAlways", 228: "Plat_RaiseAndStayTx0", 230: "Plat_UpByValueStayTx",
    238: "Floor_RaiseToLowestCeiling", 239: "Floor_RaiseByValueTxTy", 240: "Floor_RaiseByTexture",
    241: "Floor_LowerToLowestTxTy", 242: "Floor_LowerToHighest", 243: "Exit_Normal", 244: "Exit_Secret",
    245: "Elevator_RaiseToNearest", 247: "Elevator_LowerToNearest", 250: "Floor_Donut",
    252: "Ceiling_RaiseToNearest", 254: "Ceiling_LowerToFloor",
}  # fmt: skip
# Textures are not read. Most are this high, and the engine tells the truth once the floor has moved.
USUAL_TEXTURE = 64
FLOORS = {
    "Floor_LowerToLowest": Destination.LOWEST_FLOOR,
    "Floor_LowerToLowestTxTy": Destination.LOWEST_FLOOR,
    "Floor_LowerToNearest": Destination.NEXT_FLOOR_DOWN,
    "Elevator_LowerToNearest": Destination.NEXT_FLOOR_DOWN,
    "Floor_RaiseToHighest": Destination.HIGHEST_FLOOR,
    "Floor_RaiseToNearest": Destination.NEXT_FLOOR_UP,
    "Plat_RaiseAndStayTx0": Destination.NEXT_FLOOR_UP,
    "Elevator_RaiseToNearest": Destination.NEXT_FLOOR_UP,
    "Floor_RaiseToLowestCeiling": Destination.LOWEST_CEILING,
}
FLOOR_SCALES = {
    "Floor_LowerByValue": -1,
    "Floor_LowerByValueTimes8": -8,
    "Floor_RaiseByValue": 1,
    "Floor_RaiseByValueTxTy": 1,
    "Floor_RaiseByValueTimes8": 8,
    "Plat_UpByValueStayTx": 8,
}
TICS_PER_OCTIC = 35 / 8


def effect_of(name: str, args: tuple[int, ...]) -> Effect | None:
    """None for a special that changes nothing about where a player can go, such as a light."""
    _, _, third, fourth, fifth = args
    if name in FLOORS:
        return Effect(MoverKind.FLOOR, FLOORS[name])
    if name in FLOOR_SCALES:
        return Effect(MoverKind.FLOOR, offset=third * FLOOR_SCALES[name])
    sign = 1 if fifth & 8 else -1
    match name:
        case "Door_Open":
            return Effect(MoverKind.OPEN)
        case "Door_Raise":
            return Effect(MoverKind.OPEN, wait=third)
        case "Door_LockedRaise":
            return Effect(MoverKind.OPEN, wait=third, lock=fourth)
        case "Generic_Door" if third & 3 < 2:
            return Effect(MoverKind.OPEN, wait=0 if third & 1 else round(fourth * TICS_PER_OCTIC), lock=fifth)
        case "Door_Close" | "Door_CloseWaitOpen" | "Generic_Door":
            return Effect(MoverKind.CLOSE, wait=round(third * TICS_PER_OCTIC) if name == "Door_CloseWaitOpen" else 0)
        case "Plat_DownWaitUpStay" | "Plat_DownWaitUpStayLip":
            return Effect(MoverKind.LIFT, wait=third)
        case "Generic_Lift":
            return Effect(MoverKind.SHUTTLE if fourth == 4 else MoverKind.LIFT, wait=round(third * TICS_PER_OCTIC))
        case "Plat_PerpetualRaise" | "Plat_PerpetualRaiseLip":
            return Effect(MoverKind.SHUTTLE, wait=third)
        case "Floor_LowerToHighest":
            return Effect(MoverKind.FLOOR, Destination.HIGHEST_FLOOR, third - 128)
        case "Floor_RaiseAndCrush" | "Floor_RaiseAndCrushDoom":
            return Effect(MoverKind.FLOOR, Destination.LOWEST_CEILING, -8)
        case "Floor_RaiseByTexture":
            return Effect(MoverKind.FLOOR, offset=USUAL_TEXTURE)
        case "Generic_Floor":
            nearest = Destination.NEXT_FLOOR_UP if sign > 0 else Destination.NEXT_FLOOR_DOWN
            stops = {
                1: Destination.HIGHEST_FLOOR,
                2: Destination.LOWEST_FLOOR,
                3: nearest,
                4: Destination.LOWEST_CEILING,
                5: Destination.OWN_CEILING,
            }
            return Effect(MoverKind.FLOOR, stops.get(fourth, Destination.HERE), 0 if fourth in stops else sign * third)
        case "Generic_Ceiling":
            stops = {
                1: Destination.HIGHEST_CEILING,
                2: Destination.LOWEST_CEILING,
                4: Destination.HIGHEST_FLOOR,
                5: Destination.OWN_FLOOR,
            }
            return Effect(
                MoverKind.CEILING, stops.get(fourth, Destination.HERE), 0 if fourth in stops else sign * third
            )
        case "Ceiling_RaiseByValue" | "Ceiling_LowerByValue":
            return Effect(MoverKind.CEILING, offset=third if "Raise" in name else -third)
        case "Ceiling_RaiseToNearest":
            return Effect(MoverKind.CEILING, Destination.HIGHEST_CEILING)
        case "Ceiling_LowerToFloor" | "Ceiling_LowerAndCrush":
            return Effect(MoverKind.CEILING, Destination.OWN_FLOOR, 8 if "Crush" in name else 0)
        case "Ceiling_CrushAndRaise" | "Ceiling_CrushAndRaiseDist" | "Ceiling_CrushAndRaiseSilentDist":
            return Effect(MoverKind.CRUSH)
        case "Stairs_BuildUpDoom" | "Generic_Stairs":
            return Effect(MoverKind.STAIRS, offset=-third if name == "Generic_Stairs" and not fourth & 1 else third)
        case "Floor_Donut":
            return Effect(MoverKind.DONUT)
        case "Teleport" | "Teleport_NoFog":
            return Effect(MoverKind.TELEPORT)
        case "Exit_Normal" | "Exit_Secret" | "Teleport_NewMap" | "Teleport_EndGame":
            return Effect(MoverKind.EXIT)
        case "ACS_Execute" | "ACS_ExecuteAlways" | "ACS_LockedExecute":
            return Effect(MoverKind.SCRIPT, lock=fifth if "Locked" in name else 0)
    return None
