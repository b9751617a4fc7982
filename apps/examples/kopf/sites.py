from typing import Any

import hosting
import kopf


@kopf.on.create('sites.example.com')
def create_fn(spec: kopf.Spec, **_: Any) -> None:
    hosting.provision(spec['host'])


@kopf.on.update('sites.example.com', field='spec.tier')
def change_tier(spec: kopf.Spec, new: str, **_: Any) -> None:
    if not hosting.move(spec['host'], new):
        raise kopf.TemporaryError('The tier is full.', delay=60)


@kopf.on.delete('sites.example.com')
def delete_fn(spec: kopf.Spec, **_: Any) -> None:
    hosting.remove(spec['host'])


@kopf.timer('sites.example.com', interval=30)
def check(spec: kopf.Spec, patch: kopf.Patch, **_: Any) -> None:
    patch.status['isUp'] = hosting.is_up(spec['host'])
