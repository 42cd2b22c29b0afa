"""Placeholder."""


def verify() -> None:
    raise NotImplementedError


def rescore() -> None:
    raise NotImplementedError
