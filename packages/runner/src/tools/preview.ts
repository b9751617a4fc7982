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
import type { Internals } from '../internals.ts'
import { loginThrough } from '../invoke/activities.ts'
import { attempt } from '../invoke/attempt.ts'
import { memoFor, toolsFor } from '../invoke/context.ts'
import { declarationOf } from '../invoke/declaration.ts'
import { serve } from '../manager/controllers.ts'
import { type Body, labelOf, objectKeyOf, type ServedKind, type OperatorContext } from '../model/context.ts'
import type { RunOptions } from '../options.ts'
import { decide } from '../sync/decide.ts'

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
  const { config, concurrency } = settings
  // The change handlers are not called, but make up `pending`.
  const handlers = registry.handlers.filter(
    (handler) => ['generate', 'index'].includes(handler.kind) || isChange(handler),
  )
  if (ofKind(handlers, 'generate').length === 0)
    throw new ConfigError('The operator has no generate handler, so there is nothing to plan.')
  await settings.loadLogging()
  const { client, fenced } = await connect({
    ...settings.client,
    login: loginThrough(config, registry.logins),
    fieldManager: fieldManagerOf(config.name),
  })
  const cache = openCache(client, settings.cache)
  const stopping = new AbortController()
  const closed = AbortSignal.abort(
    new ConfigError('A plan writes nothing, and this handler writes through its client.'),
  )
  const parts = {
    ...config,
    cache,
    client: fenced({ closed, check(): void {} }),
    events: undefined,
    meter: undefined,
    isClusterWide: settings.cache.namespaces === undefined,
    stopping: stopping.signal,
  }
  try {
    await client.discovery.refresh()
    const controllers = serve(parts, {
      handlers,
      indexes,
      concurrency,
      fenced,
      shards: 1,
      discoveryInterval: 3_600_000,
      conflict(): void {},
    })
    await controllers.start()
    const down = cache.health().find(({ error }) => error)
    if (down) throw new ConfigError(`A plan needs every watch. ${down.error}`)
    const context = { ...parts, readable: controllers.readable, keeps: undefined }
    const previews: Preview[] = []
    for (const { kind } of controllers.kinds())
      for (const body of kind.objects.list())
        for (const handler of ofKind(kind.handlers, 'generate'))
          previews.push(...(await previewOne(context, client, kind, body, handler)))
    return previews
  } finally {
    stopping.abort()
    await cache.close()
    await client.close()
  }
}

async function previewOne(
  context: OperatorContext,
  client: Client,
  kind: ServedKind,
  body: Body,
  handler: Handler<'generate'>,
): Promise<Preview[]> {
  const { name, digestKey, clock, onRestore } = context
  const { id, formerly } = handler
  if (body.metadata.deletionTimestamp || overridesOf(body, name).isPaused) return []
  const key = objectKeyOf(kind, body)
  const call = attempt(
    clock,
    handler.policy.timeout,
    undefined,
    async (signal): Promise<Partial<Preview> | undefined> => {
      const { uid } = body.metadata
      const volatile = freshVolatile('plan', clock.now(), false)
      const memory = { uid, volatile, memo: memoFor(context, kind, uid), endedDaemons: [], failures: 0 }
      const decision = await decide(context, { kind, daemons: [] }, memory, body, undefined)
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
        await handler.run({ ...object, ...toolsFor(context, key, handler, () => body), ...own }),
        body,
      )
      return { results: children && (await set.plan(children)).results }
    },
  )
  const ending = await call.ending
  const outcome =
    ending.type === 'returned'
      ? (ending.value as Partial<Preview> | undefined)
      : { error: context.redact(redact(messageOf(ending.thrown), body)) }
  return outcome ? [{ object: labelOf(key), handler: id, ...outcome }] : []
}
