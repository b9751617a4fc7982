// Checks what a level-triggered handler has returned.

import { type Child, ConfigError, nearest, type Readiness } from '@keelson/contracts'
import { type ConditionUpdate, isJsonObject, type JsonObject, withCondition } from '@keelson/patch'
import { STATUS_MEMBER } from '@keelson/progress'
import type { LevelHandler } from '@keelson/registry'
import { storable } from './returned.ts'
import type { Body } from './watched.ts'

/** What a level-triggered handler has returned, checked and in one shape for all three kinds. */
export interface Declaration {
  /** Undefined leaves the children as they are. */
  readonly children?: readonly Child[]
  /** The returned status, without its conditions. Undefined leaves the status as it is. */
  readonly status?: JsonObject
  readonly conditions: readonly ConditionUpdate[]
  readonly readiness: Readiness
  /** The handler itself has said whether it is ready. */
  readonly hasVerdict: boolean
  /** The handler has returned `ready: 'children'`, so `readiness` is known only once the children have been applied. */
  readonly followsChildren?: boolean
}

const MAX_CONDITIONS = 1000

interface Returned {
  readonly children?: unknown
  readonly status?: unknown
  readonly ready?: unknown
}

export function declarationOf(handler: LevelHandler, returned: unknown, body: Body): Declaration {
  if (handler.kind === 'generate' && returned === undefined) {
    const readiness = { ready: false, reason: 'Waiting', message: 'The handler has not declared its children.' }
    return { conditions: [], readiness, hasVerdict: false }
  }
  const { children, status, ready } = partsOf(handler, returned)
  const followsChildren = ready === 'children'
  if (followsChildren && handler.kind !== 'generate')
    throw new ConfigError("Only a generate handler has children, and so can return ready: 'children'.")
  const readiness = readinessFrom(followsChildren || ready)
  const stored = storable(status, `The handler '${handler.id}'`, body)
  if (stored !== undefined && !isJsonObject(stored))
    throw new ConfigError("The returned 'status' must be an object. Leave it out to change nothing.")
  const { conditions = [], [STATUS_MEMBER]: _state, ...rest } = stored ?? {}
  if (!Array.isArray(conditions)) throw new ConfigError('status.conditions must be a list.')
  if (conditions.length > MAX_CONDITIONS)
    throw new ConfigError(
      `status.conditions has more than ${MAX_CONDITIONS} items. Put such a list in a field of its own.`,
    )
  const updates = conditions.map((entry) => ({ reason: 'Unspecified', ...(entry as object) }) as ConditionUpdate)
  // An invalid condition must fail the handler now, rather than the write later.
  for (const update of updates) withCondition([], update, new Date(0))
  if (typeof ready === 'object')
    withCondition([], { reason: 'Any', ...readiness, type: 'Ready', status: true }, new Date(0))
  return {
    children: children as Child[] | undefined,
    status: stored && rest,
    conditions: updates,
    readiness,
    hasVerdict: ready !== undefined && !followsChildren,
    ...(followsChildren && { followsChildren }),
  }
}

/** Returns a warning if a reconcile handler has returned what only the other kinds can. */
export function ignoredIn({ traits }: LevelHandler, returned: unknown): string | undefined {
  const keys =
    !traits.declaresStatus && isJsonObject(returned) ? Object.keys(returned).filter((key) => key !== 'ready') : []
  if (keys.length === 0 || !keys.every((key) => key === 'status' || key === 'children')) return undefined
  const kind = keys.includes('children') ? 'generate' : 'status'
  return `The '${keys.join("' and '")}' that a reconcile handler returns is ignored. Register it with operator.on.${kind}.`
}

function partsOf({ kind, condition, traits }: LevelHandler, returned: unknown): Returned {
  // An arrow function often returns something by accident, so anything but a verdict is ignored.
  if (!traits.declaresStatus)
    return { ready: isJsonObject(returned) && isVerdict(returned.ready) ? returned.ready : undefined }
  if (kind !== 'generate') {
    if (returned === undefined) return {}
    if (!isJsonObject(returned))
      throw new ConfigError('A status handler must return an object, or undefined to change nothing.')
    const isWrapped = Object.keys(returned).every((key) => key === 'status' || key === 'ready')
    const hasStatus = 'status' in returned && (returned.status === undefined || isJsonObject(returned.status))
    const isBareVerdict = condition !== undefined && 'ready' in returned && !('status' in returned)
    if (isWrapped && (hasStatus || isBareVerdict)) return returned
    return { status: returned, ready: returned.ready === false ? false : undefined }
  }
  if (!isJsonObject(returned) || !Array.isArray(returned.children))
    throw new ConfigError('A generate handler must return { children: [...] }, or undefined to change nothing.')
  const unknown = Object.keys(returned).find((key) => !['children', 'status', 'ready'].includes(key))
  if (unknown)
    throw new ConfigError(
      `A generate handler cannot return '${unknown}'. Use '${nearest(unknown, ['ready']) ?? 'status'}'.`,
    )
  return returned
}

function isVerdict(ready: unknown): ready is boolean | Readiness {
  return typeof ready === 'boolean' || (isJsonObject(ready) && typeof ready.ready === 'boolean')
}

function readinessFrom(ready: unknown = true): Readiness {
  if (!isVerdict(ready))
    throw new ConfigError("The returned 'ready' must be a boolean, 'children', or { ready, reason, message }.")
  const {
    reason,
    message,
    ready: isReady,
  } = typeof ready === 'boolean' ? { ready, reason: undefined, message: undefined } : ready
  return { ready: isReady, reason: reason ?? (isReady ? 'Succeeded' : 'NotReady'), message: String(message ?? '') }
}
