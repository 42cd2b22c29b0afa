"""What a mission is worth."""

from playproof.play.assignment import LevelStatus, ObjectiveState

# Raise this with any change to the shipped missions, the themes, the kinds or the compiler: it starts a new era.
MISSIONS_VERSION = 1
OBJECTIVE_POINTS, SPEED_POINTS = 60, 40


def share_done(status: LevelStatus) -> float:
    return sum(each.progress is ObjectiveState.DONE for each in status.objectives) / len(status.objectives)
