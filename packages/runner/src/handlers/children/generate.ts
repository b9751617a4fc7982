// The call of a reconcile, status or generate handler. Applying the children is part of it, under the same deadline.

import type { ApplyReport, ApplySet, ChildResult } from '@keelson/apply'
import { openApplySet, type InventoryStore } from '@keelson/apply/internal'
import type { Change } from '@keelson/cache'
import { progressOf, recordInventory, type Task } from '@keelson/causation'
import { ApiError, StopError, TemporaryError, unlessAborted } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { type Handler, type LevelContext, type LevelHandler, ofKind } from '@keelson/registry'
import { isA } from '../../invoke/attempt.ts'
import type { Checkpoint } from '../../invoke/checkpoint.ts'
import { type Declaration, declarationOf, isPassedThrough } from '../../invoke/declaration.ts'
import type { CallKind } from '../../invoke/task.ts'
import { type Body, bodyIn, type SyncContext } from '../../model/context.ts'
import type { Memory, TrackedObject } from '../../model/tracked-object.ts'

/** How often in a row a handler is shown the children that it has just changed. */
const MAX_ROUNDS = 6
/** So many conflicts in a row are no longer a race, but a failure. */
const MAX_CONFLICTS = 5
const CONFLICT_DELAY_MS = 50
const CHANGES = ['created', 'updated', 'replaced', 'pruned']

export function levelCall(
  runtime: SyncContext,
  slot: TrackedObject,
  memory: Memory,
  task: Task<LevelHandler>,
  checkpoint: Checkpoint,
): CallKind {
  const { handler, body } = task
  const news: Change<KubeObject>[] = []
  /** The versions of children that this call has made, which need not wake it. */
  const ours = new Set<string>()
  let declared: Declaration | undefined
  let held: readonly ChildResult[] | undefined

  async function generate(generator: Handler<'generate'>, common: LevelContext): Promise<void> {
    const { signal } = common
    const inventory: InventoryStore = {
      read: async () => progressOf(checkpoint.state, task).children,
      async write(children): Promise<void> {
        const isNew = children?.unowned && !progressOf(checkpoint.state, task).children?.unowned
        checkpoint.note(recordInventory(checkpoint.state, handler.id, children))
        await checkpoint.store('the inventory of children', signal, isNew ? 'add' : 'keep')
        if (!bodyIn(slot, body.metadata.uid)) throw new StopError('deleted')
      },
    }
    const set = setFor(runtime, slot, body, handler.id, {
      ...generator.applying,
      formerly: handler.formerly,
      inventory,
      signal,
    })
    memory.childNews = { handler, news }
    for (let round = 1; ; round++) {
      checkpoint.discard()
      const children = await set.list()
      let hasLooked = false
      const context = Object.defineProperty({ ...common }, 'children', {
        enumerable: true,
        get: () => ((hasLooked = true), children),
      })
      runtime.fence.check()
      runtime.fence.closed.throwIfAborted()
      const next = declarationOf(handler, await handler.run(context), body)
      const isChange = ({ action }: ChildResult): boolean => CHANGES.includes(action)
      // What it made of the children that it saw is out of date if those have just changed, or were not all. It must then
      // neither call a new release ready, nor have something pruned for the want of a child that was only out of sight.
      const mayPrune = (results: readonly ChildResult[]): boolean =>
        !hasLooked || (children.isComplete && !results.some(isChange))
      const report = next.children && (await set.apply(next.children, { mayPrune }))
      for (const { action, object } of report?.results.filter(isChange) ?? [])
        if (object) ours.add(versionOf(object)).add(action === 'pruned' ? object.metadata.uid : '')
      const changed = report?.results.find(isChange)
      if (!changed || !(hasLooked || next.hasVerdict)) {
        conclude(next, report)
        if (!hasLooked || children.isComplete) return
        declared = undefined
        throw new TemporaryError('Not all of the children could be listed.', { reason: 'ChildFailed' })
      }
      if (round === MAX_ROUNDS) {
        const message = `The ${changed.kind} '${changed.name}' differs on every call. Return the same for the same input, or use createOnly.`
        throw new TemporaryError(message, { reason: 'ChildrenUnsettled' })
      }
    }
  }

  function conclude(next: Declaration, report: ApplyReport | undefined): void {
    const waiting = report?.results.find(({ action }) => action === 'waiting')
    const message = `The old ${waiting?.kind} '${waiting?.name}' is still being deleted.`
    declared =
      waiting && next.readiness.ready ? { ...next, readiness: { ready: false, reason: 'Progressing', message } } : next
    if (!report) return
    held = report.results.filter(({ action }) => action === 'held')
    throwFailures(report)
  }

  return {
    async run(common): Promise<void> {
      const context = Object.assign(common, { pending: task.pending })
      if (handler.kind === 'generate') await generate(handler, context)
      else declared = declarationOf(handler, await handler.run(context), body)
    },
    conclude(ending, delay): ReturnType<CallKind['conclude']> {
      memory.childNews &&= undefined
      if (news.some(({ before, after }) => !ours.has(after ? versionOf(after) : (before?.metadata.uid ?? ''))))
        runtime.stir(slot, handler)
      const thrown = ending.type === 'threw' ? ending.thrown : undefined
      const last = memory.levels?.get(handler)
      const conflicts = isA(thrown, ApiError) && thrown.isConflict ? (last?.conflicts ?? 0) + 1 : 0
      const types = declared?.status
        ? declared.conditions.filter((update) => !isPassedThrough(update, body)).map(({ type }) => type)
        : last?.types
      const returned = new Set(declared?.conditions.map(({ type }) => type))
      const dropped = last?.types?.filter((type) => !returned.has(type) && type !== handler.condition)
      if (dropped) declared &&= { ...declared, dropped }
      held ??= last?.held
      // Most calls leave nothing to remember, and an empty Map for each object would be a tenth of its memory.
      if (conflicts > 0 || types?.length || held?.length)
        (memory.levels ??= new Map()).set(handler, { conflicts, types, held })
      else memory.levels?.delete(handler)
      if (conflicts > 0 && conflicts <= MAX_CONFLICTS)
        return { outcome: { type: 'requeue', delay: CONFLICT_DELAY_MS * conflicts } }
      if (isA(thrown, StopError) && thrown.reason === 'deleted') return { outcome: { type: 'requeue', delay: 1000 } }
      if (ending.type !== 'returned') return ending.type === 'threw' ? { declared } : {}
      return { declared, outcome: { type: 'success', againIn: delay, isDeclared: declared?.children !== undefined } }
    },
  }
}

const versionOf = ({ metadata }: Body): string => `${metadata.uid} ${metadata.resourceVersion}`

export function setFor(
  runtime: SyncContext,
  { kind }: TrackedObject,
  owner: Body,
  id: string,
  options: Partial<Parameters<typeof openApplySet>[1]>,
): ApplySet {
  const { client, name, digestKey, members, onRestore } = runtime
  const siblings = ofKind(kind.handlers, 'generate').map((handler) => handler.id)
  return openApplySet(client, {
    ...options,
    id,
    owner,
    name,
    digestKey,
    // A watch can take long to list.
    members: (...wanted) => unlessAborted(members(...wanted), options.signal ?? runtime.stopping),
    siblings,
    inherit: onRestore === 'adopt',
  })
}

export function throwFailures({ failures }: ApplyReport): void {
  const [first] = failures
  if (!first) return
  const errors = [...new Set(failures.map(({ error }) => error))]
  const count = failures.length > 1 ? `${failures.length} children failed. ` : ''
  throw new TemporaryError(count + errors.slice(0, 5).join(' '), { reason: first.reason })
}
