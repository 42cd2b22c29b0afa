"""The old name of `table.ALL_CHECK_IDS`."""

from playproof.suites.table import ALL_CHECK_IDS

CHECKS = ALL_CHECK_IDS
