import type { Client } from '@keelson/contracts'
import type { ManifestSource } from '@keelson/testing'

/** Connects `verify` to the systems outside Kubernetes that the operator acts on, and to the author's own rules. */
export interface VerifyHooks {
  /** Empties the outside systems. It is called before each run of the scenario. Default: none. */
  readonly reset?: () => unknown
  /**
   * Returns what the outside systems hold, as JSON. That is compared after each stage, as the cluster's objects are.
   * Default: only the cluster is compared.
   */
  readonly observe?: () => unknown
  /**
   * Rules that must hold after each stage, by name. One is broken if it throws or returns false. `outside` is what
   * `observe` has returned. Default: none.
   */
  readonly invariants?: Readonly<
    Record<string, (world: { readonly client: Client; readonly outside: unknown }) => unknown>
  >
}

/** The options of `verifyOperator`. */
export interface VerifyOptions extends VerifyHooks {
  /** Manifests to apply in order, or the path of a file with them. Default: a creation and an edit, made from the schema. */
  readonly scenario?: ManifestSource | readonly ManifestSource[]
  /** Other people's CRDs that the operator needs. Default: none. */
  readonly crds?: readonly ManifestSource[]
  /** How many random objects to create, edit and delete. Default: 0. */
  readonly fuzz?: number
  /** Decides the random objects. Default: a random seed, which the report gives. */
  readonly seed?: number
  /** Runs only this `case` of an earlier finding, or only the cases of one kind, such as `'fuzz'`. Default: all. */
  readonly only?: string
  /** Stops at the first finding. Default: false. */
  readonly bail?: boolean
  /** Variables for the operator's process, beside those of this one. Default: none. */
  readonly env?: Readonly<Record<string, string>>
  /** Is called before each run. Default: none. */
  readonly onProgress?: (progress: { readonly done: number; readonly total: number; readonly doing: string }) => void
}

/** One value that differs between a run with a fault and a run without. */
export interface Difference {
  /** Begins with a kind and a name, or with `outside`. */
  readonly path: readonly (string | number)[]
  /** The value without faults. It is absent if there was none. */
  readonly expected?: unknown
  /** The value after the fault. It is absent if there was none. */
  readonly actual?: unknown
}

/** One bug that `verifyOperator` has found, with the case that shows it. */
export interface Finding {
  /** The kind of bug. */
  readonly problem:
    | 'missing'
    | 'extra'
    | 'duplicated'
    | 'different'
    | 'changed by a restart'
    | 'never succeeds'
    | 'stuck finalizer'
    | 'endless writes'
    | 'never settles'
    | 'broken invariant'
    | 'crash'
    | 'accidental error'
    | 'refused child'
  /** Says what is wrong, as a sentence. */
  readonly message: string
  /** The handlers that are most likely at fault, each as `<kind> <id>`. */
  readonly handlers: readonly string[]
  /** What was done to the operator. */
  readonly fault: string
  /** The stage of the scenario after which the problem showed. */
  readonly stage: string
  /** How the outcome differs from that of a run without faults. */
  readonly diff: readonly Difference[]
  /** For a finding of `fuzz`: the object as it was applied last. */
  readonly object?: object
  /** Says how such a bug is usually mended. */
  readonly remedy: string
  /** Pass this as `only` to run just this case again. */
  readonly case: string
  /** The other cases that ended in the same way. */
  readonly alsoIn: readonly string[]
}

/** What `verifyOperator` has tried, and what it has found. */
export interface VerifyReport {
  /** Empty if the operator has passed. */
  readonly findings: readonly Finding[]
  /** Describes each stage of the scenario. */
  readonly stages: readonly string[]
  /** How many faults were injected, and how many random objects the server accepted. */
  readonly faults: number
  readonly fuzzed: number
  /** The cases whose point did not come up again, so that they tested nothing. */
  readonly unreached: readonly string[]
  /** The handlers that the scenario never called. */
  readonly uncalled: readonly string[]
  /** The paths that differ between runs without faults, and so were not compared. */
  readonly masked: readonly string[]
  /** Pass this as `seed` to get the same random objects again. */
  readonly seed: number
  readonly seconds: number
}
