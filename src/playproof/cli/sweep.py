"""Placeholder."""


def sweep() -> None:
    raise NotImplementedError
