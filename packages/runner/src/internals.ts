// What the command and the test kit know of an operator, and its users do not.

import { ConfigError } from '@keelson/contracts'
import type { Handler, Registry } from '@keelson/registry'
import type { Manager } from './manager/manager.ts'
import type { IndexStore } from './model/index-store.ts'
import type { RunOptions, Settings } from './options.ts'

export interface Internals {
  readonly registry: Registry
  readonly indexes: ReadonlyMap<Handler, IndexStore>
  readonly settings: (overrides?: RunOptions) => Settings
  /** Undefined while it is not running. */
  readonly manager: () => Manager | undefined
}

/** Shared, as the operator may come from another copy of Keelson. */
export const INTERNALS = Symbol.for('keelson.internals.1')

export function internalsOf(operator: object): Internals {
  const internals = (operator as { [INTERNALS]?: Internals } | undefined)?.[INTERNALS]
  if (internals) return internals
  throw new ConfigError(
    'That is not an operator of this release of Keelson. Pass what createOperator returns, from the same installation.',
  )
}
