// Runs an operator as a standby does: with full watches and indexes, and without the right to write.

import { type Client, ConfigError } from '@keelson/contracts'
import type { Handler } from '@keelson/registry'
import { loginThrough } from '../invoke/login.ts'
import { createControllers } from '../manager/controllers.ts'
import type { RunnerParts } from '../manager/ports.ts'
import type { OperatorContext } from '../model/context.ts'
import { type Body, objectKeyOf } from '../model/served-kind.ts'
import { TrackedObject } from '../model/tracked-object.ts'

export interface Standby {
  readonly context: OperatorContext
  /** This client is not fenced, so that it can make dry runs. */
  readonly client: Client
  readonly objects: readonly (readonly [TrackedObject, Body])[]
}

export async function asStandby<Result>(
  parts: RunnerParts,
  handlers: readonly Handler[],
  use: (standby: Standby) => Promise<Result>,
): Promise<Result> {
  const { config, registry, indexes } = parts
  const { client, fenced, sharing, cache } = await parts.connect({ login: loginThrough(config, registry.logins) })
  const stopping = new AbortController()
  const closed = AbortSignal.abort(
    new ConfigError('A plan writes nothing, and this handler writes through its client.'),
  )
  try {
    await client.discovery.refresh()
    const controllers = createControllers({
      config,
      indexes,
      handlers,
      settings: { ...parts.settings, shards: 1, shardOf: () => 0, discoveryInterval: 3_600_000 },
      cluster: { client: fenced({ closed, check(): void {} }), fenced, sharing, cache, events: undefined },
      meter: undefined,
      stopping: stopping.signal,
      onConflict(): void {},
    })
    await controllers.start()
    const down = cache.health().find(({ error }) => error)
    if (down) throw new ConfigError(`A plan needs every watch. ${down.error}`)
    const objects = controllers
      .kinds()
      .flatMap(({ kind }) =>
        kind.objects.list().map((body) => [new TrackedObject(objectKeyOf(kind, body)), body] as const),
      )
    return await use({ context: controllers.context, client, objects })
  } finally {
    stopping.abort()
    await cache.close()
    await client.close()
  }
}
