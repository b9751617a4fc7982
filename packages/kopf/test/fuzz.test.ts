import { KeelsonError } from '@keelson/contracts'
import { applyMergePatch } from '@keelson/patch'
import { readState, writeState } from '@keelson/progress'
import { createRegistry } from '@keelson/registry'
import * as fc from 'fast-check'
import { damaged, FUZZ, outcomeOf } from 'test-support'
import { expect, test } from 'vitest'
import { fromKopf } from '../src/index.ts'

const record = (purpose, more) => ({
  started: '2026-01-01T00:00:00+00:00',
  purpose,
  retries: 1,
  success: false,
  failure: false,
  ...more,
})
const LEFT = {
  'last-handled-configuration': { spec: { size: 1 }, metadata: { labels: { a: 'b' } } },
  make: record('create', { success: true }),
  change: record('update', { delayed: '2026-01-01T00:01:00+00:00', message: 'no', subrefs: ['change/part'] }),
  'change.part': record('update', { success: true }),
  drop: record('delete', { failure: true, message: 'never' }),
}

test("whatever is left of Kopf's state is refused, or becomes state of ours that opens", async () => {
  const { on, handlers } = createRegistry()
  on.create('widgets', 'make', () => {})
  on.update('widgets', 'change', () => {})
  on.field('widgets', { id: 'size', field: 'spec.size' }, () => {})
  on.delete('widgets', 'drop', () => {})
  let opened = 0
  const property = fc.property(damaged(LEFT), fc.nat(7), (left, variant) => {
    const entries = Object.entries(Object(left)).slice(variant & 4 ? 1 : 0)
    const annotations = Object.fromEntries(
      entries.map(([key, value]) => [`kopf.zalando.org/${key}`, JSON.stringify(value)]),
    )
    const metadata = { name: 'w', uid: 'u', deletionTimestamp: variant & 1 ? '2026-01-02T00:00:00Z' : undefined }
    const place =
      variant & 2 ? { metadata: { ...metadata, annotations } } : { metadata, status: { kopf: { progress: left } } }
    const body = { apiVersion: 'x.io/v1', kind: 'Widget', spec: { size: 2 }, ...place }
    const handledObject = { body, handlers, operator: 'op.example.com' }
    const { value: state } = outcomeOf(() => fromKopf().read(handledObject), KeelsonError)
    if (state) opened++
    expect(readState(state && writeState(state), body).problem).toBeUndefined()
    expect(applyMergePatch(body, fromKopf().leftovers(handledObject) ?? {}).spec).toEqual(body.spec)
  })
  await fc.assert(property, FUZZ)
  expect(opened).toBeGreaterThan(FUZZ.numRuns / 10)
})
