// A version guard fails whenever anyone writes anything to the object. This guard fails only if someone has changed what
// the patch touches.

import library from 'fast-json-patch'
import { createJsonPatch, type JsonPatchOperation } from './json-patch.ts'
import { type Json, type JsonObject, memberOf } from './json.ts'
import { applyMergePatch } from './merge-patch.ts'

/**
 * Turns a merge patch into a JSON patch that applies only if the object still has the uid and the deletion timestamp of
 * `body`, and the old values of all that the patch changes. In a list, it tests the whole item that it changes.
 */
export function guardByValue(patch: JsonObject, body: object): JsonPatchOperation[] {
  const touched = Object.fromEntries(Object.entries(body).filter(([key]) => Object.hasOwn(patch, key))) as JsonObject
  const edits = createJsonPatch(touched, applyMergePatch(touched, patch))
  const tests = new Map<string, Json>()
  for (const { op, path } of [
    { op: 'test', path: '/metadata/uid' },
    { op: 'test', path: '/metadata/deletionTimestamp' },
    ...edits,
  ]) {
    let [value, pointer] = [body as Json | undefined, '']
    for (const token of path.split('/').slice(1)) {
      const isItem = Array.isArray(value)
      value = value === undefined ? undefined : memberOf(value as JsonObject, library.unescapePathComponent(token))
      // An item that is appended replaces nothing, so there is nothing to test.
      pointer = isItem && op === 'add' && value === undefined ? '' : `${pointer}/${token}`
      if (isItem) break
    }
    // The API server lets a test for null pass if the member is absent.
    if (pointer) tests.set(pointer, value ?? null)
  }
  return [...[...tests].map(([path, value]) => ({ op: 'test', path, value }) as const), ...edits]
}
