"""Child processes with deadlines, which die with us."""
