"""What is checked. A suite is the set of checks for one kind of game.

To add one, write a module here whose `SUITE` is a `Suite` of the same name, and put that name in the line below.
`basic.py` is the example, and `suite.py` explains each field.
"""

# A game that is given no suite gets the first of these that recognises it, or else the default.
SUITE_NAMES = ("voxel", "gameplay", "basic")
DEFAULT_SUITE = "gameplay"
