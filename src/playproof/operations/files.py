"""An old home, until its callers have moved."""

from playproof.config.outputs import require_new as require_new
