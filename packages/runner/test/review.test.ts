import { AdmissionError, PermanentError } from '@keelson/contracts'
import { defineResource } from '@keelson/schema'
import { ReviewError } from '@keelson/webhooks'
import { createOperator } from 'keelson'
import { failureOf, manualClock, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { reviewOf } from './webhooks.ts'

function operatorWith(register, options) {
  const operator = createOperator({ name: 'a.example.com', logging: { level: 'silent' }, ...options })
  register(operator.on, operator)
  return operator
}
const [V1, V2] = ['v1', 'v2'].map((version) =>
  defineResource({ group: 'example.com', version, kind: 'Disk', spec: z.object({}) }),
)
const same = () => ({})

test('a review needs no cluster, and passes through middleware', async () => {
  const seen = []
  const operator = operatorWith((on, own) => {
    own.use(({ kind, id }, next) => (seen.push(`${kind} ${id}`), next()))
    on.mutate(WIDGETS, 'size', ({ patch }) => patch.merge({ spec: { size: 1 } }))
  })
  const { response, ...envelope } = await operator.review('/mutate/size', reviewOf())
  expect([envelope, JSON.parse(atob(response.patch)), seen]).toEqual([
    { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview' },
    [{ op: 'add', path: '/spec/size', value: 1 }],
    ['mutate size'],
  ])
  expect(await failureOf(operator.review('/validate/size', reviewOf()))).toSatisfy(
    (error) => error instanceof ReviewError && error.code === 404,
  )
})

test('operations and subresources are enforced, whatever the configuration sends', async () => {
  const operator = operatorWith((on) =>
    on.validate(WIDGETS, { id: 'no', operations: ['CREATE'] }, () => Promise.reject(new AdmissionError('no'))),
  )
  const requests = [{}, { operation: 'UPDATE', oldObject: {} }, { subResource: 'status' }]
  const answers = await Promise.all(requests.map((request) => operator.review('/validate/no', reviewOf(request))))
  expect(answers.map(({ response }) => response.allowed)).toEqual([false, true, true])
})

test('a filter that throws denies', async () => {
  const operator = operatorWith((on) => on.validate(WIDGETS, { id: 'odd', when: ({ spec }) => spec.a.b }, () => {}))
  expect((await operator.review('/validate/odd', reviewOf())).response).toMatchObject({
    allowed: false,
    status: { code: 500 },
  })
})

test("the answer comes before the caller's own timeout, if that is the shorter", async () => {
  const clock = manualClock()
  const called = Promise.withResolvers()
  const operator = operatorWith((on) => on.validate(WIDGETS, 'slow', () => new Promise(() => called.resolve())), {
    clock,
  })
  const answer = operator.review('/validate/slow?timeout=2s', reviewOf())
  await called.promise
  await clock.advance(1999)
  expect([(await answer).response.status.code, clock.pending]).toEqual([504, 0])
})

test('handlers that nothing serves fail the start', async () => {
  await expect(operatorWith((on) => on.validate(WIDGETS, 'a', same)).start()).rejects.toThrow(
    'Pass webhooks: { managed: true }',
  )
})

test.each([
  [(on) => on.validate(WIDGETS, { id: 'a', operations: ['PATCH'] }, same), 'Use one of: CREATE, UPDATE, DELETE'],
  [(on) => on.mutate(WIDGETS, { id: 'a', operations: ['GET'] }, same), 'Use one of: CREATE, UPDATE, DELETE'],
  [(on) => on.validate(WIDGETS, { id: 'a', operations: [] }, same), 'at least one'],
  [(on) => on.validate(WIDGETS, { id: 'a', timeout: '1m' }, same), "from '1s' to '30s'"],
  [(on) => on.validate(WIDGETS, { id: 'a', retries: 2 }, same), "Unknown option 'retries'"],
  [(on) => [1, 2].forEach(() => on.validate(WIDGETS, 'a', same)), 'Give each its own id'],
  [(on) => on.convert(WIDGETS, []), 'made with defineResource'],
  [(on) => on.convert(V2, [{ resource: V1, toHub: same }]), 'needs the functions'],
  [(on) => on.convert(V2, [{ resource: V2, toHub: same, fromHub: same }]), 'twice'],
])('a bad registration is refused: %#', (register, message) => {
  expect(() => operatorWith(register)).toThrow(message)
})

describe('a conversion', () => {
  const body = {
    apiVersion: 'example.com/v1',
    kind: 'Disk',
    metadata: { name: 'd', uid: 'u', annotations: { a: '1', b: '2' } },
    spec: { old: 1 },
    status: { old: 1, conditions: [{ type: 'Ready' }], keelson: { 'a.example.com': '{}' } },
  }
  async function convert(toHub, desiredAPIVersion = 'example.com/v2') {
    const operator = operatorWith((on) => on.convert(V2, [{ resource: V1, toHub, fromHub: same }]))
    const review = {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'ConversionReview',
      request: { uid: 'r', desiredAPIVersion, objects: [body] },
    }
    return (await operator.review('/convert/disks.example.com', review)).response
  }

  test('carries over what it does not return, and of the metadata changes only labels and annotations', async () => {
    const { convertedObjects } = await convert(() => ({
      status: { new: 1 },
      metadata: { name: 'other', annotations: { a: null, c: '3' } },
    }))
    const { old: _, ...shared } = body.status
    expect(convertedObjects).toEqual([
      {
        ...body,
        apiVersion: 'example.com/v2',
        metadata: { name: 'd', uid: 'u', annotations: { b: '2', c: '3' } },
        status: { ...shared, new: 1 },
      },
    ])
  })

  test.each([
    [() => undefined, undefined, 'must return an object'],
    [same, 'example.com/v9', 'Add it to on.convert'],
    [() => Promise.reject(new PermanentError('no disk')), undefined, 'Disk d to example.com/v2. no disk'],
    [() => Promise.reject(new Error('canary')), undefined, "The operator's log says why"],
  ])('that fails gives no objects: %#', async (toHub, desired, message) => {
    expect(await convert(toHub, desired)).toEqual({
      uid: 'r',
      result: { status: 'Failure', message: expect.stringContaining(message) },
    })
  })
})
