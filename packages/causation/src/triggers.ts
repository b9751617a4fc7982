// Names the reasons for a call that the object and its state show. The runner adds the children and related objects.

import { diff, formatPath, isEqual } from '@keelson/diff'
import { entryOf, type Progress, type Work } from '@keelson/progress'
import type { PlannedHandler, Trigger } from '@keelson/registry'
import type { PlanInput, Task } from './plan-types.ts'
import { handlerKey, type LevelCall, type VolatileState } from './volatile.ts'
import { agreeOn, fromSeen, watchedValue } from './watched.ts'

const MAX_PATHS = 10

export function triggersOf(
  input: PlanInput,
  volatile: VolatileState,
  handler: PlannedHandler,
  progress: Progress,
  pending: Task['pending'],
): Trigger[] {
  const { work, owed } = progress
  const again: Trigger[] =
    work?.error !== undefined
      ? [{ type: 'retry' }]
      : work?.awaiting
        ? [{ type: 'wait' }]
        : entryOf(volatile.requeues, handlerKey(handler))
          ? [{ type: 'requeue' }]
          : []
  const first: Trigger = { type: volatile.wasListed ? 'start' : 'create' }
  switch (handler.kind) {
    case 'create':
    case 'delete':
      return [{ type: handler.kind }, ...again]
    case 'update':
    case 'field': {
      const value = watchedValue(input, handler.field)
      return [{ type: 'edit', paths: pathsBetween(fromSeen(input, progress, value), value, handler.field) }, ...again]
    }
    case 'resume':
      return [{ type: 'start' }, ...again]
    case 'timer':
      return [{ type: owed ? 'trigger' : 'schedule' }, ...again]
    case 'daemon':
      return again.length > 0 ? again : [first]
    case 'reconcile':
    case 'status':
    case 'generate': {
      const last = volatile.levels[handlerKey(handler)]
      return last ? levelTriggers(input, last, work, pending) : [first, ...again]
    }
  }
}

function pathsBetween(before: unknown, after: unknown, prefix: readonly string[]): string[] {
  return diff(before, after)
    .slice(0, MAX_PATHS)
    .map(({ path }) => formatPath([...prefix, ...path]))
}

function levelTriggers(input: PlanInput, last: LevelCall, work: Work | undefined, pending: Task['pending']): Trigger[] {
  const { body, now } = input
  const parts: ([] | ['status'])[] = [[], ['status']]
  const paths = parts.flatMap((field) =>
    agreeOn(input, last.body, body, field)
      ? []
      : pathsBetween(watchedValue({ ...input, body: last.body }, field), watchedValue(input, field), field),
  )
  const triggers: (Trigger | false)[] = [
    (paths.length > 0 || last.body.metadata.generation !== body.metadata.generation) && {
      type: 'edit',
      paths: paths.slice(0, MAX_PATHS),
    },
    (last.mustRun === true || work?.error !== undefined || last.conflicts > 0) && { type: 'retry' },
    last.conflicts === 0 && (last.againAt ?? Infinity) <= now && { type: last.isResync ? 'resync' : 'requeue' },
    !isEqual(last.pending, pending) && { type: 'pending' },
  ]
  return triggers.filter((trigger) => trigger !== false)
}

/** Completes the words "triggered by". */
export function describeTriggers(triggers: readonly Trigger[]): string {
  const describe = (trigger: Trigger): string =>
    'paths' in trigger
      ? `edit (${trigger.paths.join(', ')})`
      : 'name' in trigger
        ? `${trigger.type} (${trigger.kind} ${trigger.name})`
        : trigger.type
  return triggers.map(describe).join(', ')
}
