// Finds all that Kopf has stored on an object, including the records of handlers that no longer exist.

import { type HandledObject, isKopfsAnnotation } from '@keelson/causation'
import { applyDiff, valueAt } from '@keelson/diff'
import type { Json, JsonObject } from '@keelson/patch'
import { isStateAnnotation, MARKER } from '@keelson/progress'
import type { StorageLayout } from './options.ts'
import { type Body, isOfDeployment, keysOn, kopfIdsOf } from './stored.ts'

export type Path = readonly string[]

/** Returns the merge patch that sets these paths to these values, or undefined if there are none. */
export function patchOf(edits: readonly (readonly [Path, Json])[]): JsonObject | undefined {
  if (edits.length === 0) return undefined
  return applyDiff(
    {},
    edits.map(([path, after]) => ({ op: 'add', path, before: undefined, after })),
  ) as JsonObject
}

export function leftoversOn(layout: StorageLayout, object: HandledObject): Path[] {
  const prefixes = new Set([...layout.prefixes.progress, ...layout.prefixes.lastHandled])
  const keys = [...prefixes].flatMap((prefix) => annotationsUnder(prefix, layout, object))
  return [...keys.map((key) => ['metadata', 'annotations', key]), ...fieldsLeft(layout, object.body)]
}

function annotationsUnder(
  prefix: string,
  layout: StorageLayout,
  { body, operator, handlers }: HandledObject,
): string[] {
  const marker = `${prefix}/${MARKER.name}`
  const all = Object.entries(body.metadata.annotations ?? {})
  const under = all.filter(([key]) => key.startsWith(`${prefix}/`) && key !== marker && !isStateAnnotation(key))
  const fixed = [layout.key, 'touch-dummy'].flatMap((id) => keysOn([prefix], body, id))
  const isOwn = (key: string): boolean =>
    !isOfDeployment(body) ||
    key.endsWith('-ofDRS') ||
    handlers.flatMap(kopfIdsOf).some((id) => keysOn([prefix], body, id).includes(key))
  const left = under.filter(
    ([key, value]) => fixed.includes(key) || (isKopfsAnnotation(key.slice(prefix.length + 1), value) && isOwn(key)),
  )
  // If Kopf's prefix is our operator's name, the marker stays: it also hides our state from other Kopf operators.
  const dropsMarker = prefix !== operator && !isOfDeployment(body) && body.metadata.annotations?.[marker] === 'yes'
  return [...left.map(([key]) => key), ...(dropsMarker ? [marker] : [])]
}

function fieldsLeft({ status }: StorageLayout, body: Body): Path[] {
  if (!status) return []
  const left = [status.progress, status.lastHandled].filter((path) => valueAt(body, path) !== undefined)
  return left.map((path) => (path[1] === 'kopf' ? path.slice(0, 2) : path))
}
