import { ConfigError } from '@keelson/contracts'
import type { Handler, Registry } from '@keelson/registry'
import type { IndexStore, Manager, RunnerParts } from '@keelson/runner'
import type { RunOptions } from './options.ts'
import type { Settings } from './settings.ts'

/** What the command and the test kit can see of an operator, and its users cannot. */
export interface Internals {
  readonly registry: Registry
  readonly indexes: ReadonlyMap<Handler, IndexStore>
  readonly settings: (overrides?: RunOptions) => Settings
  /** Builds the parts that the runner needs, without connecting or starting anything. */
  readonly wire: (overrides?: RunOptions) => RunnerParts
  /** Returns undefined while the operator is not running. */
  readonly manager: () => Manager | undefined
}

/** The symbol is global, because the operator may come from another copy of Keelson. Its number changes with `Internals`. */
export const INTERNALS = Symbol.for('keelson.internals.2')

export function internalsOf(operator: object): Internals {
  const internals = (operator as { [INTERNALS]?: Internals } | undefined)?.[INTERNALS]
  if (internals) return internals
  throw new ConfigError(
    'That is not an operator of this release of Keelson. Pass what createOperator returns, from the same installation.',
  )
}
