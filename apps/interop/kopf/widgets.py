"""The Kopf operator that Keelson takes over from. ../src/widgets.ts has the same handlers.

Each call prints a line. While TROUBLE is set, the handlers that an object's spec names fail or hang.
"""

import asyncio
import json
import os
from typing import Any, Awaitable, Callable

import kopf

WIDGETS = ('test.example.com', 'v1', 'widgets')
OWN, OLD = 'widgets.example.com', 'old.example.com'


@kopf.on.startup()
def configure(settings: kopf.OperatorSettings, **_: Any) -> None:
    layout, persistence = os.environ['LAYOUT'], settings.persistence
    settings.posting.enabled = False
    if layout in ('prefix', 'split'):
        persistence.progress_storage = kopf.AnnotationsProgressStorage(prefix=OWN)
    if layout == 'prefix':
        persistence.diffbase_storage = kopf.AnnotationsDiffBaseStorage(prefix=OWN)
        persistence.finalizer = f'{OWN}/cleanup'
    if layout == 'multi':
        persistence.progress_storage = kopf.MultiProgressStorage(
            [kopf.AnnotationsProgressStorage(prefix=prefix) for prefix in (OWN, OLD)])
        persistence.diffbase_storage = kopf.MultiDiffBaseStorage(
            [kopf.AnnotationsDiffBaseStorage(prefix=prefix) for prefix in (OWN, OLD)])
    if layout == 'fields':
        persistence.progress_storage = kopf.StatusProgressStorage(field='status.own.work')
        persistence.diffbase_storage = kopf.StatusDiffBaseStorage(field='status.own.last-handled-configuration')
    if layout == 'status':
        persistence.progress_storage = kopf.StatusProgressStorage()
        persistence.diffbase_storage = kopf.StatusDiffBaseStorage()


def work(handler: str) -> Callable[..., Awaitable[None]]:
    async def call(namespace: str, name: str, spec: kopf.Spec, retry: int, **_: Any) -> None:
        print(json.dumps({'call': handler, 'namespace': namespace, 'name': name, 'retry': retry}), flush=True)
        trouble = spec.get('trouble', {}).get(handler) if os.environ.get('TROUBLE') else None
        if trouble == 'retries':
            raise kopf.TemporaryError('Not yet.', delay=2)
        if trouble == 'fails':
            raise kopf.PermanentError('Never.')
        if trouble == 'hangs':
            await asyncio.Event().wait()
    return call


kopf.on.create(*WIDGETS, id='allocate')(work('allocate'))


@kopf.on.create(*WIDGETS)
async def install(**_: Any) -> None:
    @kopf.subhandler()
    async def schema(**given: Any) -> None:
        await work('schema')(**given)

    kopf.register(work('data'), id='data')


kopf.on.field(*WIDGETS, id='resize', field='spec.size')(work('resize'))
kopf.on.update(*WIDGETS, id='sync')(work('sync'))
kopf.on.update(*WIDGETS, id='notify')(work('notify'))
kopf.on.resume(*WIDGETS, id='reattach')(work('reattach'))
kopf.on.delete(*WIDGETS, id='dns')(work('dns'))
kopf.on.delete(*WIDGETS, id='disk')(work('disk'))
