import { applyMergePatch } from '@keelson/patch'
import { describe, expect, test } from 'vitest'
import { annotationStorage, statusStorage } from '../src/index.ts'

const kind = { group: 'example.com', kind: 'Widget' }
const body = { metadata: { name: 'w', annotations: { note: 'kept' } }, status: { phase: 'kept' } }
const store = (storage, object, text) => applyMergePatch(object, storage.patchFor(text, object))

describe.each([
  ['annotation', annotationStorage],
  ['status', statusStorage],
])('the %s storage', (_, factory) => {
  const [ours, theirs] = [factory('a.example.com', kind), factory('b.example.com', kind)]

  test('gives back exactly the last text, also on a bare object', () => {
    for (const start of [body, { metadata: {} }]) {
      expect(ours.read(start)).toBeUndefined()
      expect(ours.read(store(ours, store(ours, start, 'old'), '{"ü":"\n"}'))).toBe('{"ü":"\n"}')
    }
  })

  test("leaves all else alone, another operator's state included", () => {
    const shared = store(theirs, body, 'theirs')
    expect(store(ours, store(ours, shared, 'ours'), undefined)).toEqual(shared)
  })

  test('has room for 64 KiB, whatever it holds now', () => {
    expect(ours.capacity(store(ours, body, 'x'.repeat(60_000)))).toBe(65_536)
  })
})

test("the annotation comes with the mark that hides it from Kopf, and does not take Kopf's own away", () => {
  const storage = annotationStorage('a.example.com', kind)
  const markOf = ({ metadata }) => metadata.annotations['a.example.com/kopf-managed']
  expect(markOf(store(storage, body, '{}'))).toBe('keelson')
  const kopfs = { metadata: { annotations: { 'a.example.com/kopf-managed': 'yes' } } }
  expect(markOf(store(storage, store(storage, kopfs, '{}'), undefined))).toBe('yes')
})
