// The annotations with which a person overrules the operator.

import type { DeepReadonly, KubeObject } from '@keelson/patch'

export const OVERRIDES = ['retry', 'paused', 'skip-cleanup', 'approve', 'trigger']

const MAX_ENTRIES = 200

export interface Overrides {
  /** Each new value asks for one retry. */
  readonly retry: string | undefined
  readonly isPaused: boolean
  readonly skipsCleanup: boolean
  /** The key of an override annotation whose value is neither "true" nor "false", and so has no effect. */
  readonly unclear: string | undefined
}

const NO_OVERRIDES: Overrides = { retry: undefined, isPaused: false, skipsCleanup: false, unclear: undefined }

const mayOverride = (key: string): boolean => /\/(retry|paused|skip-cleanup)$/.test(key)

export function overridesOf({ metadata: { annotations } }: DeepReadonly<KubeObject>, operator: string): Overrides {
  if (!annotations || !Object.keys(annotations).some(mayOverride)) return NO_OVERRIDES
  const [retry, paused, skipCleanup] = OVERRIDES.map((name) => `${operator}/${name}`) as [string, string, string]
  return {
    retry: annotations[retry],
    isPaused: annotations[paused] === 'true',
    skipsCleanup: annotations[skipCleanup] === 'true',
    unclear: [paused, skipCleanup].find((key) => !['true', 'false'].includes(annotations[key] ?? 'false')),
  }
}

/** The annotations `<name>/approve` and `<name>/trigger` each hold a list, with commas between its entries. */
export function entriesIn(
  { metadata }: DeepReadonly<KubeObject>,
  operator: string,
  name: 'approve' | 'trigger',
): string[] {
  return metadata.annotations?.[`${operator}/${name}`]?.split(/[\s,]+/, MAX_ENTRIES).filter(Boolean) ?? []
}

/** Returns the id of the timer or the wait that an entry is for. An entry is `<id>=<value>`, or the id alone. */
export const idInEntry = (entry: string): string => entry.split('=', 1)[0] ?? ''
