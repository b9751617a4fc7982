"""Stands in for the hosting service that sites.py manages, and prints each change."""


def provision(host: str) -> None:
    print('provision', host, flush=True)


def move(host: str, tier: str) -> bool:
    print('move', host, tier, flush=True)
    return True


def remove(host: str) -> None:
    print('remove', host, flush=True)


def is_up(host: str) -> bool:
    return host != ''
