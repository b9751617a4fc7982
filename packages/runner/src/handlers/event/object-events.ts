// Owns one object's queue of watch events, and calls the event handlers on them in order.

import type { CacheEvent } from '@keelson/cache'
import type { KubeObject } from '@keelson/client'
import { createPatch, type PendingPatch } from '@keelson/patch'
import type { Term } from '@keelson/peering'
import type { AnyMemo, Handler } from '@keelson/registry'
import { type Attempt, waitForStuck } from '../../invoke/attempt.ts'
import { invokeEvent, outcomeOf } from '../../invoke/handler.ts'
import { type Tools, toolsFor } from '../../invoke/tools.ts'
import { type Calling, isOver } from '../../model/context.ts'
import { PatchDelivery } from '../../model/pending-result.ts'
import type { Body, ObjectKey, ServedKind } from '../../model/served-kind.ts'
import { loggerFor } from '../../report/channels.ts'
import { countCall } from '../../report/outcomes.ts'
import { traceOf } from '../../report/redaction.ts'
import { isDeleted } from '../../write/live-reads.ts'
import { sendPatch } from '../../write/patch.ts'
import { LoopGuard } from './loop-guard.ts'

export interface QueuedEvent extends CacheEvent<KubeObject> {
  readonly memo: AnyMemo
}

interface Entry {
  readonly event: QueuedEvent
  /** The handlers that have yet to see the event. */
  readonly handlers: Handler<'event'>[]
  /** A handler has answered the event with a patch that changes something. */
  isAnswered: boolean
}

export interface ActiveEventCall extends Pick<Attempt, 'ended' | 'cancelTimeouts'> {
  readonly id: string
  readonly term: Term
  readonly isStuck: boolean
}

const PATCH_TRIES = 5

export class ObjectEvents implements ObjectKey {
  readonly kind: ServedKind
  readonly namespace: string | undefined
  readonly name: string
  readonly guard = new LoopGuard()
  readonly #entries: Entry[] = []
  #leader: Calling
  #call: ActiveEventCall | undefined

  constructor({ kind, namespace, name }: ObjectKey, leader: Calling) {
    this.kind = kind
    this.namespace = namespace
    this.name = name
    this.#leader = leader
  }

  /** The context of the term under which the queued events arrived. */
  get leader(): Calling {
    return this.#leader
  }

  get call(): ActiveEventCall | undefined {
    return this.#call
  }

  get size(): number {
    return this.#entries.length
  }

  get newest(): QueuedEvent | undefined {
    return this.#entries.at(-1)?.event
  }

  get isIdle(): boolean {
    return this.size === 0 && this.guard.isIdle && !this.#call
  }

  add(leader: Calling, event: QueuedEvent): void {
    this.#leader = leader
    this.#entries.push({ event, handlers: [...this.kind.eventHandlers], isAnswered: false })
  }

  /** Drops the newest event if it is a mere modification that no handler has begun with. Returns whether it did. */
  dropNewestChange(): boolean {
    return this.size > 1 && this.newest?.type === 'MODIFIED' && this.#entries.pop() !== undefined
  }

  /** Empties the queue, and returns the events that were in it. */
  clear(): QueuedEvent[] {
    return this.#entries.splice(0).map(({ event }) => event)
  }

  /**
   * Calls the handlers on the oldest event, and returns that event once they have all seen it. If a call outlives its
   * timeout the event stays, and `resume` is called when that call has ended.
   */
  async handleOldest(resume: () => void): Promise<QueuedEvent | undefined> {
    const [entry, leader] = [this.#entries[0], this.#leader]
    if (!entry || this.#call) return undefined
    const { type, object: body } = entry.event
    const hasLeftSelector = type === 'DELETED' && this.kind.isSelected && !(await isDeleted(leader, this.kind, body))
    this.guard.begin(leader.name, body)
    for (let handler; !hasLeftSelector && !isOver(leader) && (handler = entry.handlers.shift());) {
      await this.#callHandler(leader, entry, handler, resume)
      if (this.#call) return undefined
    }
    if (leader.stopping.aborted) return undefined
    this.guard.end(body, { isAnswered: entry.isAnswered, isDeleted: type === 'DELETED' })
    return this.#entries.shift()?.event
  }

  async #callHandler(leader: Calling, entry: Entry, handler: Handler<'event'>, resume: () => void): Promise<void> {
    const { clock, stopping, term } = leader
    const { event } = entry
    const { object: body, memo } = event
    const patch = createPatch()
    const began = clock.now()
    const tools = (): Tools => toolsFor(leader, this, handler, () => body)
    const call = invokeEvent(clock, handler, { event, resource: this.kind.resource, memo, patch, tools, stopping })
    const active = { id: handler.id, term, ended: call.ended, cancelTimeouts: call.cancelTimeouts, isStuck: false }
    this.#call = active
    const ending = await call.ending
    const outcome = outcomeOf(leader, ending, body)
    const wasFilteredOut = ending.type === 'returned' && ending.value === false
    if (!wasFilteredOut) countCall(leader, this, handler, outcome, clock.now() - began)
    if ('message' in outcome && 'thrown' in ending) {
      const message = `The event handler failed, and is not retried: ${outcome.message}`
      loggerFor(leader, this, handler).error(message, traceOf(ending.thrown, body))
    }
    if (ending.type === 'timeout') {
      if (!patch.isEmpty) this.#warnOfDrop(leader, handler, 'the call timed out')
      const returned = waitForStuck(call.ended, clock, stopping, loggerFor(leader, this, handler))
      this.#call = { ...active, isStuck: true, ended: returned.then(() => ((this.#call = undefined), resume())) }
      return
    }
    this.#call = undefined

    if (patch.isEmpty) return
    const isChange = changes(patch, body)
    const isLate = ending.type === 'interrupted' || event.type === 'DELETED'
    entry.isAnswered ||= isChange && !isLate
    if (isLate || !this.guard.allowsPatch(body)) {
      const cause = event.type === 'DELETED' ? 'the object has gone' : 'the call was interrupted'
      if (isChange)
        this.#warnOfDrop(
          leader,
          handler,
          isLate ? cause : "it answers the event of the handler's own patch, which would never end",
        )
      return
    }
    const { uid, resourceVersion } = body.metadata
    const writes = await sendPatch(leader, this, uid, new PatchDelivery(handler, patch), {
      tries: PATCH_TRIES,
      signal: stopping,
    })
    for (const { after } of writes)
      if (after.metadata.resourceVersion !== resourceVersion) this.guard.noteEcho(after.metadata.resourceVersion)
  }

  /** An event handler makes the same mistake at every event, so each cause is logged once. */
  #warnOfDrop(leader: Calling, handler: Handler, cause: string): void {
    if (this.kind.warnings.isNew(`${handler.id} ${cause}`))
      loggerFor(leader, this, handler).warn(`Its patch is dropped, because ${cause}.`)
  }
}

function changes(patch: PendingPatch, body: Body): boolean {
  try {
    return Object.keys(patch.resolve(body)).length > 0
  } catch {
    // The attempt to write the patch reports this error.
    return false
  }
}
