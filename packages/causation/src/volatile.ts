import { NO_ENTRIES } from '@keelson/progress'
import type { PendingHandler } from '@keelson/registry'
import type { Body } from './watched.ts'

/** What a level-triggered handler was last called on. */
interface LevelCall {
  readonly body: Body
  readonly at: number
  /** How often something related had changed. */
  readonly triggers: number
  readonly pending: readonly PendingHandler[]
  /** When it asked to be called again, or its resync is due. */
  readonly againAt?: number
  /** It returned its children. */
  readonly isDeclared?: boolean
  /** How many calls in a row were caused by the operator's own writes, and whether the next one is. */
  readonly selfTriggered: number
  readonly isSelfTriggered?: boolean
  readonly hasFailed: boolean
}

/** What only the running operator knows of an object. A restart begins it afresh, which is why it costs no write. */
export interface VolatileState {
  /** Differs for each start of the operator. */
  readonly run: string
  /** When the object was first seen. */
  readonly since: number
  /** It was there before the operator. */
  readonly wasListed: boolean
  /** The resume handlers that have yet to succeed. The first plan sets it. */
  readonly resuming?: readonly string[]
  /** For each timer, the time from which its next interval counts. */
  readonly ticks: Readonly<Record<string, number>>
  /** The essence as last seen, and when it last changed. Kept only for idle timers. */
  readonly essence?: { readonly target: string; readonly changedAt: number }
  /** The calls that handlers have asked for, by `<kind>/<id>`. Each holds while the work's target stays. */
  readonly requeues: Readonly<Record<string, { readonly target: string; readonly at: number }>>
  /** The daemons that have returned by themselves. */
  readonly ended: readonly string[]
  /** By `<kind>/<id>`. */
  readonly levels: Readonly<Record<string, LevelCall>>
}

export const NONE: readonly never[] = Object.freeze([])

/** A handler's key in `requeues` and `levels`. */
export function handlerKey({ kind, id }: { readonly kind: string; readonly id: string }): string {
  return `${kind}/${id}`
}

export function freshVolatile(run: string, since: number, wasListed: boolean): VolatileState {
  return {
    run,
    since,
    wasListed,
    ticks: NO_ENTRIES,
    requeues: NO_ENTRIES,
    ended: NONE,
    levels: NO_ENTRIES,
    resuming: undefined,
  }
}
