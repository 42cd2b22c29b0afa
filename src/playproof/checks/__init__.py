"""Games of our own with known faults, against which the checks are tested."""
