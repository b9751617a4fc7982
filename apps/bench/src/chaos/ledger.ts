// The ledger is one file to which the replicas, the driver and the observer all append. Its entries are therefore in
// the order in which things happened.

import { appendFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'

export interface Begin {
  readonly what: 'begin'
  readonly call: string
  readonly replica: string
  readonly uid: string
  readonly handler: string
  readonly version: number
  readonly isDeleting: boolean
  readonly before?: number
  readonly after?: number
}

interface OfCall {
  readonly call: string
  readonly replica: string
}

export type Entry =
  | Begin
  | (OfCall & { readonly what: 'end'; readonly hasSucceeded: boolean })
  /** A step has begun. The step returns `token` as its result, so the observer can tell when its success is stored. */
  | (OfCall & { readonly what: 'step'; readonly key: string; readonly token: string })
  /** A change to the simulated external system that the operator manages. */
  | (OfCall & { readonly what: 'effect'; readonly size?: number; readonly color?: number; readonly isGone?: true })
  /** A handler has gone on after a sleep, with this many milliseconds of it still left. */
  | (OfCall & { readonly what: 'woke'; readonly early: number })
  | { readonly what: 'heap'; readonly replica: string; readonly bytes: number }
  | { readonly what: 'died' | 'suspended' | 'resumed' | 'awake'; readonly replica: string }
  /** The driver is about to delete this object or child. */
  | { readonly what: 'deleting'; readonly uid: string }
  /** What the observer has seen on the server. */
  | {
      readonly what: 'stored'
      readonly uid: string
      readonly version: number
      readonly isDeleting?: boolean
      readonly tokens: readonly string[]
      readonly done: readonly string[]
      readonly color?: number
    }
  /** The operator has posted an Event that the object went without its cleanup. */
  | { readonly what: 'warned'; readonly uid: string }
  | { readonly what: 'child gone'; readonly uid: string; readonly name: string; readonly parent?: string }

export function append(file: string, entry: Entry): void {
  appendFileSync(file, `${JSON.stringify(entry)}\n`)
}

export async function readLedger(file: string): Promise<Entry[]> {
  const lines = (await readFile(file, 'utf8')).split('\n')
  // The last line may be only partly written.
  return lines.filter((line) => line.endsWith('}')).map((line) => JSON.parse(line) as Entry)
}
