/**
 * One difference between two values. `before` or `after` is `undefined` if the value is null or absent on that side.
 */
export interface DiffItem<Key = string> {
  /** Whether the value at `path` was added, changed or removed. */
  readonly op: 'add' | 'change' | 'remove'
  /** The keys from the root to the value. They are strings unless you compare Maps with other keys. */
  readonly path: readonly Key[]
  /** The old value. Undefined for an addition. */
  readonly before: unknown
  /** The new value. Undefined for a removal. */
  readonly after: unknown
}

/** The options of `diff`. */
export interface DiffOptions {
  /**
   * Which keys to compare. `left` ignores keys that only the new value has. `right` ignores keys that only the old
   * value has. Default: `full`, which compares all keys.
   */
  readonly scope?: 'full' | 'left' | 'right'
}

/** A dotted path such as `'spec.size'`. If a key contains a dot, use an array of keys. */
export type Field<Key = string> = string | readonly Key[]
