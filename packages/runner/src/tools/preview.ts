// What the generate handlers would do. It runs as a standby does, with full watches and indexes and no right to write.

import type { ChildResult } from '@keelson/apply'
import { openApplySet } from '@keelson/apply/internal'
import { openCache } from '@keelson/cache/internal'
import { freshVolatile, overridesOf, redact } from '@keelson/causation'
import { connect } from '@keelson/client/internal'
import { type Client, ConfigError, fieldManagerOf, KeelsonError, messageOf } from '@keelson/contracts'
import { createPatch } from '@keelson/patch'
import { entryOf } from '@keelson/progress'
import { type Handler, isChange, matchesObject, ofKind } from '@keelson/registry'
import { loginThrough } from '../activities.ts'
import { attempt } from '../calls/attempt.ts'
import { memoFor, toolsFor } from '../calls/context.ts'
import type { Internals } from '../internals.ts'
import { declarationOf } from '../levels/declaration.ts'
import type { RunOptions } from '../options.ts'
import { decide } from '../pass/decide.ts'
import { type Body, labelOf, placeOf, type ServedKind, type Services } from '../runtime.ts'
import { serve } from '../serving.ts'

export interface Preview {
  readonly object: string
  readonly handler: string
  /** Undefined if the handler leaves everything as it is, or has failed. */
  readonly results?: readonly ChildResult[]
  readonly error?: string
}

export async function previewChildren(
  { registry, indexes, settings: settingsWith }: Internals,
  overrides: RunOptions,
): Promise<Preview[]> {
  const settings = settingsWith(overrides)
  const { conduct, concurrency } = settings
  // The change handlers are not called, but make up `pending`.
  const handlers = registry.handlers.filter(
    (handler) => ['generate', 'index'].includes(handler.kind) || isChange(handler),
  )
  if (ofKind(handlers, 'generate').length === 0)
    throw new ConfigError('The operator has no generate handler, so there is nothing to plan.')
  await settings.loadLogging()
  const { client, fenced } = await connect({
    ...settings.client,
    login: loginThrough(conduct, registry.logins),
    fieldManager: fieldManagerOf(conduct.name),
  })
  const cache = openCache(client, settings.cache)
  const stopping = new AbortController()
  const closed = AbortSignal.abort(
    new ConfigError('A plan writes nothing, and this handler writes through its client.'),
  )
  const parts = {
    ...conduct,
    cache,
    client: fenced({ closed, check(): void {} }),
    events: undefined,
    meter: undefined,
    isClusterWide: settings.cache.namespaces === undefined,
    stopping: stopping.signal,
  }
  try {
    await client.discovery.refresh()
    const serving = serve(parts, {
      handlers,
      indexes,
      concurrency,
      fenced,
      shards: 1,
      discoveryInterval: 3_600_000,
      conflict(): void {},
    })
    await serving.start()
    const down = cache.health().find(({ error }) => error)
    if (down) throw new ConfigError(`A plan needs every watch. ${down.error}`)
    const services = { ...parts, readable: serving.readable, keeps: undefined }
    const previews: Preview[] = []
    for (const { kind } of serving.kinds())
      for (const body of kind.objects.list())
        for (const handler of ofKind(kind.handlers, 'generate'))
          previews.push(...(await previewOne(services, client, kind, body, handler)))
    return previews
  } finally {
    stopping.abort()
    await cache.close()
    await client.close()
  }
}

async function previewOne(
  services: Services,
  client: Client,
  kind: ServedKind,
  body: Body,
  handler: Handler<'generate'>,
): Promise<Preview[]> {
  const { name, digestKey, clock, onRestore } = services
  const { id, formerly } = handler
  if (body.metadata.deletionTimestamp || overridesOf(body, name).isPaused) return []
  const place = placeOf(kind, body)
  const call = attempt(
    clock,
    handler.policy.timeout,
    undefined,
    async (signal): Promise<Partial<Preview> | undefined> => {
      const { uid } = body.metadata
      const volatile = freshVolatile('plan', clock.now(), false)
      const memory = { uid, volatile, memo: memoFor(services, kind, uid), endedDaemons: [], failures: 0 }
      const decision = await decide(services, { kind, daemons: [] }, memory, body, undefined)
      if (decision instanceof KeelsonError) return { error: decision.message }
      const { plan, specProblem, contextOf } = decision
      if (specProblem !== undefined) return { error: `The spec does not fit its schema: ${specProblem}` }
      const object = contextOf(handler)
      if (!matchesObject(handler, object)) return undefined
      const inventory = entryOf(plan.state.generate, id)?.children
      const set = openApplySet(client, {
        ...handler.applying,
        id,
        name,
        formerly,
        digestKey,
        signal,
        owner: body,
        siblings: ofKind(kind.handlers, 'generate').map((sibling) => sibling.id),
        inherit: onRestore === 'adopt',
        inventory: { read: async () => inventory, write: async () => {} },
      })
      const own = {
        pending: plan.pending,
        signal,
        patch: createPatch(),
        retry: 0,
        started: new Date(clock.now()),
        requeueAfter(): void {},
        children: await set.list(),
      }
      const { children } = declarationOf(
        handler,
        await handler.run({ ...object, ...toolsFor(services, place, handler, () => body), ...own }),
        body,
      )
      return { results: children && (await set.plan(children)).results }
    },
  )
  const ending = await call.ending
  const outcome =
    ending.type === 'returned'
      ? (ending.value as Partial<Preview> | undefined)
      : { error: services.redact(redact(messageOf(ending.thrown), body)) }
  return outcome ? [{ object: labelOf(place), handler: id, ...outcome }] : []
}
