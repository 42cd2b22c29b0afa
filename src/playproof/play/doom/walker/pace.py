"""How the engine moves a player, and how fast the walker lets it. Speeds are in units a tic."""

# Each tic the engine adds the thrust to the velocity, moves by that, and then keeps this share of it.
FRICTION = 0.90625
CONTROL_PER_THRUST = 32
MOST_THRUST = 50 / CONTROL_PER_THRUST
# Full thrust would hold 16.7, and leave none to steer with.
CRUISE = 13.5
BRAKE = 1.3
MOST_TURN = 24
"""Degrees a tic."""
# The engine holds a player still for this long after a teleport.
TELEPORT_TICS = 18
RUN_SPEED = 350
"""Units a second over a usual route, corners included."""
