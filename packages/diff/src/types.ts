/** One difference. The side on which the value is null or absent is `undefined`. */
export interface DiffItem<Key = string> {
  readonly op: 'add' | 'change' | 'remove'
  /** The keys from the root to the value. They are strings unless you compare Maps with other keys. */
  readonly path: readonly Key[]
  readonly before: unknown
  readonly after: unknown
}

export interface DiffOptions {
  /** `left` ignores keys that only the new value has, `right` those that only the old one has. Default: `full`. */
  readonly scope?: 'full' | 'left' | 'right'
}

/** A dotted path such as `'spec.size'`, or an array of keys when a key holds a dot. */
export type Field<Key = string> = string | readonly Key[]
