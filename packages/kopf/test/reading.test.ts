import { readFileSync } from 'node:fs'
import { applyMergePatch } from '@keelson/patch'
import { createRegistry } from '@keelson/registry'
import { expect, test } from 'vitest'
import { fromKopf } from '../src/index.ts'
import { keysFor } from '../src/keys.ts'

const P = 'kopf.zalando.org'
const LAST = `${P}/last-handled-configuration`
const record = (members) => JSON.stringify({ started: '2026-01-01T00:00:00+00:00', retries: 1, ...members })

function sceneOf(declarations, annotations, rest = {}) {
  const { on, handlers } = createRegistry()
  for (const [kind, options] of declarations) on[kind]('widgets', options, () => {})
  const body = {
    apiVersion: 'x.io/v1',
    kind: 'Widget',
    spec: { size: 1 },
    ...rest,
    metadata: { name: 'w', uid: 'u', annotations, ...rest.metadata },
  }
  return { body, handlers, operator: 'op.example.com' }
}

test("annotation keys are Kopf's own, for every length of id and prefix", () => {
  const vectors = JSON.parse(readFileSync(new URL('objects/key-vectors.json', import.meta.url), 'utf8'))
  expect(vectors.length).toBeGreaterThan(20)
  expect(vectors.map(({ prefix, id, replicaSetOfDeployment }) => keysFor(prefix, id, replicaSetOfDeployment))).toEqual(
    vectors.map(({ keys }) => keys),
  )
})

test.each([
  ['{}', true],
  ['null', undefined],
  [undefined, undefined],
])('a last-handled of %s means handled: %s', (text, created) => {
  expect(fromKopf().read(sceneOf([['create', 'make']], { [LAST]: text }))?.created).toBe(created)
})

test('a last-handled that cannot be read is an error that does not quote it', () => {
  const read = () => fromKopf().read(sceneOf([['create', 'make']], { [LAST]: '{"data":{"key":"canary' }))
  expect(read).toThrow(`the annotation ${LAST} is not a JSON object`)
  expect(read).not.toThrow('canary')
})

test("a creation's success does not stand in for the cleanup of the same id", () => {
  const handledObject = sceneOf(
    [['delete', 'sync']],
    { [`${P}/sync`]: record({ purpose: 'create', success: true }) },
    { metadata: { deletionTimestamp: 'now' } },
  )
  expect(fromKopf().read(handledObject)).toBeUndefined()
})

test('a success left by an edit that was reverted is owed a call', () => {
  const annotations = { [LAST]: '{"spec":{"size":1}}', [`${P}/sync`]: record({ purpose: 'update', success: true }) }
  expect(fromKopf().read(sceneOf([['update', 'sync']], annotations)).update.sync.owed).toBe(true)
})

test('records are found under former ids, with times that have no zone', () => {
  const annotations = { [`${P}/Cls.create_fn`]: record({ delayed: '2026-01-01T00:01:00.500000' }) }
  const { create } = fromKopf().read(sceneOf([['create', { id: 'make', formerly: 'Cls.create_fn' }]], annotations))
  expect(create.make.work).toMatchObject({ attempts: 1, retryAt: '2026-01-01T00:01:00.500Z' })
})

test('fields that Kopf ignored count as handled', () => {
  const handledObject = sceneOf([['update', 'sync']], { [LAST]: '{}' })
  expect(fromKopf({ ignoredFields: ['spec.size'] }).read(handledObject).update.sync.seen).toEqual({ spec: { size: 1 } })
})

test('other places are read when they are named, and only those', () => {
  const status = { old: { last: '{}' }, kopf: { 'last-handled-configuration': '{}' } }
  const handledObject = sceneOf([['create', 'make']], {}, { status })
  expect(fromKopf({ storage: 'annotations' }).read(handledObject)).toBeUndefined()
  expect(fromKopf({ storage: { lastHandledField: 'status.old.last' } }).leftovers(handledObject)).toEqual({
    status: { old: { last: null } },
  })
})

test("the records of handlers that are gone go too, but a user's annotation under the prefix stays, and is no change", () => {
  const kept = { 'k.io/tier': 'gold' }
  const left = { 'k.io/kopf-managed': 'yes', 'k.io/forgotten': record({}), 'k.io/last-handled-configuration': '{}' }
  const handledObject = sceneOf([['update', 'sync']], { ...kept, ...left })
  const { read, leftovers } = fromKopf({ prefix: 'k.io' })
  expect(applyMergePatch(handledObject.body, leftovers(handledObject)).metadata.annotations).toEqual(kept)
  expect(read(handledObject).update.sync.seen).toEqual({ metadata: { annotations: kept } })
})

test('a field handler does not take the record of another handler on the same function', () => {
  const annotations = { [LAST]: '{"spec":{"size":0}}', [`${P}/sync`]: record({ purpose: 'update', success: true }) }
  const { update, field } = fromKopf().read(
    sceneOf(
      [
        ['update', 'sync'],
        ['field', { id: 'sync', field: 'spec.size' }],
      ],
      annotations,
    ),
  )
  expect([update.sync.seen, field.sync.seen]).toEqual([{ spec: { size: 1 } }, 0])
})

test.each([
  [{ prefx: 'a.io' }, "Did you mean 'prefix'?"],
  [{ prefix: 'a.io/' }, "Write it like 'kopf.zalando.org'"],
  [{ storage: 'annotation' }, 'Use one of: annotations, status'],
  [{ storage: { progressField: 'kopf.progress' } }, "Write it like 'status.kopf.progress'"],
])('%j is refused', (options, message) => expect(() => fromKopf(options)).toThrow(message))
