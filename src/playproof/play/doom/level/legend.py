"""What a compiled mission says about itself that lines and sectors cannot. It travels in the WAD, as JSON."""

from playproof.runs.records import Record

LUMP = "LEGEND"
# Begins each line that the engine prints for the referee. A player is never shown these.
SIGNAL = "@"
# From the player's centre to the edge of a fixture.
APPLY_REACH = 80


class ThingClass(Record):
    """One of the mission's own classes of thing."""

    number: int
    """Its type in the map's THINGS."""
    name: str
    """Its class in the engine."""
    radius: int
    height: int
    solid: bool
    shootable: bool = False
    hostile: bool = False
    friendly: bool = False
    drops: str | None = None
    """The class of the key or item that it leaves when killed. A friend hands it over when used."""
    usable: bool = False
    """Whether it answers to the use button."""
    takes: str | None = None
    """The class of the item that works on it, through the console's `use`, from within `APPLY_REACH`."""


class SealedDoor(Record):
    """A door with no special on any line. The engine opens it for good when something else has happened."""

    sector: int
    padlock: str | None = None
    """The class of the padlock to shoot."""
    until: str | None = None
    """Otherwise, what it waits for, to follow "opens when"."""


class SpecialAlias(Record):
    """A line special of the mission's own, which acts as a stock one but keeps its door open longer."""

    like: int
    wait_tics: int


class Legend(Record):
    areas: tuple[tuple[int, ...], ...] = ()
    """The sectors of each area, doors left out."""
    scenery: tuple[int, ...] = ()
    """Sectors to look at, on which nobody can stand: pillars, crates, sills, and water beyond a parapet."""
    bodies: tuple[ThingClass, ...] = ()
    seals: tuple[SealedDoor, ...] = ()
    specials: dict[int, SpecialAlias] = {}
