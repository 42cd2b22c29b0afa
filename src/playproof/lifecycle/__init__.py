"""What all kinds of run share: the value that describes a kind, the life cycle of a run, and its models."""
