"""Placeholder."""


def export() -> None:
    raise NotImplementedError
