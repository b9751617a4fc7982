// Turns changes in the cache into passes.

import type { Change } from '@keelson/cache'
import { KeelsonError } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { runPass } from './pass/pass.ts'
import { bodyIn, labelOf, type Runtime, type ServedKind, type Slot } from './pass/subject.ts'
import { createScheduler } from './scheduler.ts'

export interface Dispatcher {
  readonly runtime: Runtime
  serve(kind: ServedKind): void
  /** Lets running passes end, and tries once more to store finished work. */
  drain(): Promise<void>
  /** The calls that are still running, and the finished ones that are not stored. */
  unfinished(): string[]
  /** Stops waiting for the calls that are still running, so that their deadlines keep no process alive. */
  abandon(): void
}

export function createDispatcher(parts: Omit<Runtime, 'wake'>, concurrency: number): Dispatcher {
  const slots = new Map<string, Slot>()
  const runtime: Runtime = { ...parts, wake: (slot) => scheduler.wake(slot) }
  const scheduler = createScheduler<Slot>({
    clock: parts.clock,
    concurrency,
    run: (slot) => runPass(runtime, slot),
    onIdle(slot): void {
      if (!bodyIn(slot) && slots.get(keyOf(slot)) === slot) slots.delete(keyOf(slot))
    },
  })

  function notice(kind: ServedKind, { before, after }: Change<KubeObject>, priority: 'fresh' | 'backlog'): void {
    const { namespace, name = '', uid } = (after ?? before)?.metadata ?? {}
    const key = keyOf({ kind, namespace, name })
    const slot = slots.get(key) ?? { kind, namespace, name, memory: undefined }
    slots.set(key, slot)
    const call = slot.memory?.uid === uid ? slot.memory?.call : undefined
    if (call && (!after || (after.metadata.deletionTimestamp && call.handler.kind !== 'delete'))) {
      call.abort(new KeelsonError('The object is being deleted.'))
    }
    scheduler.wake(slot, priority)
  }

  return {
    runtime,
    serve(kind): void {
      let priority: 'fresh' | 'backlog' = 'backlog'
      kind.objects.subscribe((change) => notice(kind, change, change.before ? 'fresh' : priority))
      // A namespace that cannot be listed must not keep everything else in the backlog, so this is not `synced`.
      kind.objects.started().then(
        () => (priority = 'fresh'),
        () => {},
      )
    },
    async drain(): Promise<void> {
      await scheduler.stop()
      await Promise.all(
        [...slots.values()].filter(({ memory }) => memory?.unsaved).map((slot) => runPass(runtime, slot)),
      )
    },
    abandon: () => slots.forEach(({ memory }) => memory?.call?.abandon()),
    unfinished: () =>
      [...slots.values()].flatMap((slot) => {
        const { call, unsaved } = slot.memory ?? {}
        if (call) return `'${call.handler.id}' is still running on ${labelOf(slot)}`
        return unsaved ? `the outcome of '${unsaved.task.handler.id}' on ${labelOf(slot)} is not stored` : []
      }),
  }
}

function keyOf({ kind, namespace = '', name }: Omit<Slot, 'memory'>): string {
  return `${kind.resource.group}/${kind.resource.plural}/${namespace}/${name}`
}
