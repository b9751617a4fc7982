// Turns changes in the cache into passes.

import { randomUUID } from 'node:crypto'
import type { Change } from '@keelson/cache'
import { finalizerOf, overridesOf } from '@keelson/causation'
import { type ResourceRef, StopError, type StopReason } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import type { ObjectRef, PlannedHandler } from '@keelson/registry'
import { isDeleted } from './kinds/selection.ts'
import { watchChildren } from './levels/child-watches.ts'
import type { Related } from './levels/related.ts'
import { type Directory, enqueue, wakeParent } from './levels/wakes.ts'
import { createLimiter } from './limiter.ts'
import { freshMemory, runPass } from './pass/pass.ts'
import { type Body, bodyIn, labelOf, placeOf, type Runtime, type ServedKind, type Services } from './runtime.ts'
import { createScheduler } from './scheduler.ts'
import type { Departure, Memory, Slot } from './slot.ts'

export interface Dispatcher {
  /** Returns the function that forgets the kind. */
  serve(kind: ServedKind, related: readonly Related[]): () => void
  enqueue(resource: ResourceRef<unknown>, ref: ObjectRef): void
  /** Stops the daemons, lets running passes end, and tries once more to store finished work. */
  drain(): Promise<void>
  /** The calls that are still running, and the finished ones that are not stored. */
  unfinished(): string[]
  /** Stops waiting for the calls that are still running, so that their deadlines keep no process alive. */
  abandon(): void
}

export function createDispatcher(services: Services, concurrency: number): Dispatcher {
  const slots = new Map<ServedKind, Map<string, Slot>>()
  const all = (): Slot[] => [...slots.values()].flatMap((ofKind) => [...ofKind.values()])
  const wake = (slot: Slot): void => {
    slot.isStirred = true
    scheduler.wake(slot)
  }
  const stir = (slot: Slot, handler: PlannedHandler): void => {
    slot.stirs = new Map(slot.stirs).set(handler, (slot.stirs?.get(handler) ?? 0) + 1)
    wake(slot)
  }
  const directory: Directory = {
    kinds: () => [...slots.keys()],
    find: (kind, namespace, name) =>
      slots.get(kind)?.get(keyOf({ namespace: kind.resource.namespaced ? namespace : '', name })),
  }
  const members = watchChildren(services, (change) => wakeParent(runtime, directory, change))
  const runtime: Runtime = {
    ...services,
    wake,
    stir,
    members,
    run: randomUUID().slice(0, 13),
    limiter: createLimiter(wake),
  }
  const scheduler = createScheduler<Slot>({
    clock: services.clock,
    concurrency,
    run: (slot) => runPass(runtime, slot),
    onIdle(slot): void {
      const isBusy = slot.daemons.length + slot.departed.length > 0 || slot.memory?.call !== undefined
      const ofKind = slots.get(slot.kind)
      if (!isBusy && !bodyIn(slot) && ofKind?.get(keyOf(slot)) === slot) ofKind.delete(keyOf(slot))
    },
  })

  function slotFor(kind: ServedKind, body: Body): Slot {
    const ofKind = slots.get(kind) ?? new Map<string, Slot>()
    const key = keyOf(body.metadata)
    const slot = ofKind.get(key) ?? {
      ...placeOf(kind, body),
      memory: undefined,
      wasListed: false,
      isStirred: false,
      daemons: [],
      departed: [],
    }
    slots.set(kind, ofKind.set(key, slot))
    return slot
  }

  function notice(kind: ServedKind, { before, after }: Change<KubeObject>, initial: boolean): void {
    const body = (after ?? before) as Body
    // A kind that is only watched needs a pass only to give up a finalizer from an earlier release.
    const isHeld = (name: string): boolean =>
      name === finalizerOf(services.name) || name === services.migrate?.finalizer
    if (kind.handlers.length === 0 && ![before, after].some((side) => side?.metadata.finalizers?.some(isHeld))) return
    const slot = slotFor(kind, body)
    const memory = slot.memory?.uid === body.metadata.uid ? slot.memory : undefined
    if (!before) slot.wasListed = initial
    if (!after) depart(slot, memory, body)
    else if (after.metadata.deletionTimestamp) {
      if (after.metadata.finalizers?.includes('orphan')) slot.orphaning = after.metadata.uid
      const isCleanup = memory?.call?.task.body.metadata.deletionTimestamp !== undefined
      interrupt(
        slot,
        body,
        isCleanup && !overridesOf(after, services.name).skipsCleanup ? undefined : memory,
        'deleted',
      )
    }
    scheduler.wake(slot, initial && !before ? 'backlog' : 'fresh')
  }

  /** The pass may be in a long call, so this cannot wait for the next plan. */
  function interrupt(slot: Slot, { metadata }: Body, memory: Memory | undefined, reason: StopReason): void {
    memory?.call?.abort(new StopError(reason))
    for (const daemon of slot.daemons) if (daemon.uid === metadata.uid) daemon.stop(reason)
  }

  function depart(slot: Slot, known: Memory | undefined, body: Body): void {
    const { kind } = slot
    const hasOptional = kind.handlers.some((handler) => handler.kind === 'delete' && !handler.holds)
    const memory = known ?? (hasOptional ? freshMemory(runtime, slot, body.metadata.uid) : undefined)
    // It takes its place at once, so that a successor is not created before the cleanup.
    const departure: Departure | undefined = hasOptional && memory ? { body, memory } : undefined
    if (departure) slot.departed = [...slot.departed, departure]
    const conclude = (wasDeleted: boolean): void => {
      const current = slotFor(kind, body)
      const handler = memory?.call?.task.handler
      // An optional cleanup expects the object to go from under it.
      const isSpared = handler?.kind === 'delete' && !handler.holds
      interrupt(current, body, isSpared ? undefined : memory, wasDeleted ? 'deleted' : 'mismatch')
      if (departure) departure.wasDeleted = wasDeleted
      scheduler.wake(current)
    }
    const matters = hasOptional || memory?.call !== undefined || slot.daemons.length > 0
    if (kind.isSelected && matters) void isDeleted(services, kind, body).then(conclude)
    else conclude(true)
  }

  return {
    serve(kind, related): () => void {
      slots.set(kind, new Map())
      for (const watch of related) {
        watch.follow((handler, namespace, name) => {
          const slot = directory.find(kind, namespace, name)
          if (slot) stir(slot, handler)
        })
      }
      kind.objects.subscribe((change, initial) => notice(kind, change, initial))
      return () => slots.delete(kind)
    },
    enqueue: (resource, ref) => enqueue(runtime, directory, resource, ref),
    async drain(): Promise<void> {
      const daemons = all().flatMap((slot) => slot.daemons)
      for (const daemon of daemons) daemon.stop('shutdown')
      await scheduler.stop()
      const unsaved = all().filter(({ memory }) => memory?.unsaved ?? memory?.endedDaemons.length)
      await Promise.all([...unsaved.map((slot) => runPass(runtime, slot)), ...daemons.map(({ over }) => over)])
    },
    abandon(): void {
      for (const { memory, daemons, departed } of all()) {
        for (const running of [memory?.call, ...departed.map((gone) => gone.memory.call), ...daemons]) running?.forget()
      }
    },
    unfinished: () =>
      all().flatMap((slot) => {
        const { call, unsaved } = slot.memory ?? {}
        const calls = [call, ...slot.departed.map(({ memory }) => memory.call)].flatMap(
          (running) => running?.task ?? [],
        )
        const running = [...new Set([...calls, ...slot.daemons])].map(
          ({ handler }) => `'${handler.id}' is still running on ${labelOf(slot)}`,
        )
        return unsaved && !call
          ? [...running, `the outcome of '${unsaved.handler.id}' on ${labelOf(slot)} is not stored`]
          : running
      }),
  }
}

function keyOf({ namespace = '', name }: { readonly namespace?: string; readonly name: string }): string {
  return `${namespace}/${name}`
}
