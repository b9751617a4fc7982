// The messages between the verifying process and the operator's.

import type { Unfinished } from '@keelson/runner'
import type { Schema } from '../fuzz/specs.ts'

/** One of the operator's own kinds that has handlers. */
export interface OwnKind {
  readonly apiVersion: string
  readonly kind: string
  readonly isNamespaced: boolean
  /** The schema of its spec, as in its CRD. */
  readonly schema: Schema | undefined
}

export interface Description {
  readonly name: string
  /** A namespace that the operator serves. */
  readonly namespace: string
  readonly hasWebhooks: boolean
  readonly handlers: readonly string[]
  readonly kinds: readonly OwnKind[]
}

export interface Remote {
  /** Installs the operator's CRDs. */
  install(): Promise<Description>
  /** `ahead` is how far the operator's clock is ahead of the real one. */
  start(options: {
    readonly kubeconfig: string
    readonly role: 'handlers' | 'webhooks'
    readonly ahead: number
  }): Promise<void>
  /** Waits a moment for the operator to become idle. `busy` says why it is not. */
  poll(ignoresLag: boolean): Promise<{ readonly busy: readonly string[]; readonly unfinished: readonly Unfinished[] }>
  advance(ms: number): Promise<void>
  stop(): Promise<void>
}

export interface Question {
  readonly id: number
  readonly method: keyof Remote
  readonly args: readonly unknown[]
}

export interface Answer {
  readonly id: number
  readonly value?: unknown
  readonly error?: string
}

export type Notice = { readonly handler: string } & (
  | { readonly type: 'began' }
  /** A step or a call has done its work. The operator records that only once it has been told to go on. */
  | { readonly type: 'worked'; readonly step?: string }
  | { readonly type: 'threw'; readonly message: string; readonly isDeliberate: boolean }
)
