"""Old names."""

from playproof.scenario.shrinking import shrink as shrink
