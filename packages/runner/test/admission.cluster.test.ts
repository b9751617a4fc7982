import { createApplySet } from '@keelson/apply'
import { AdmissionError } from '@keelson/contracts'
import { ABSENT, PRESENT } from '@keelson/registry'
import { defineResource } from '@keelson/schema'
import { failureOf, recordingLogger, testAccount, testClient, WIDGETS } from 'test-support'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { FINALIZER, NAME, stateKeyOf } from './rig.ts'
import { admissionRig } from './webhooks.ts'

const deny = () => Promise.reject(new AdmissionError('no'))
const refusal = async (request) => (await failureOf(request)).status.message

test('a handler is told who asks for what, and its warnings and denials reach them', async () => {
  const { serve, calls, namespace } = await admissionRig()
  await serve(
    (on, operator) => {
      const sizes = operator.index(WIDGETS, 'sizes', ({ name, spec }) => ({ [name]: spec.size }))
      on.validate(
        WIDGETS,
        { id: 'check', labels: { heard: ABSENT }, operations: ['CREATE', 'UPDATE', 'DELETE'] },
        (context) => {
          calls.push({ ...context, indexed: sizes.get('w') })
          context.warn('mind\nthe gap')
          if (context.spec.size > 5) throw new AdmissionError('too large', { code: 422 })
        },
      )
    },
    { memo: { shared: 1 } },
  )
  const logger = recordingLogger()
  const widgets = (await testClient({ logger })).resource(WIDGETS)
  const widget = await widgets.create({ metadata: { name: 'w', namespace }, spec: { size: 1 } })
  expect(calls).toMatchObject([
    {
      operation: 'CREATE',
      name: 'w',
      namespace,
      before: undefined,
      after: { spec: { size: 1 } },
      dryRun: false,
      userInfo: { username: 'admin' },
      headers: { 'content-type': 'application/json' },
      memo: { shared: 1 },
    },
  ])
  expect(logger.at('warn').join()).toContain('mind the gap')
  const error = await failureOf(widgets.patch(widget, { spec: { size: 9 } }))
  expect([error.code, error.status.message]).toEqual([
    422,
    `admission webhook "check.widgets.${NAME}" denied the request: too large`,
  ])
  expect(calls.at(-1).diff).toEqual([{ op: 'change', path: ['spec', 'size'], before: 1, after: 9 }])
  await expect
    .poll(() => widgets.delete(widget, { dryRun: true }).then(() => calls.at(-1)))
    .toMatchObject({ operation: 'DELETE', dryRun: true, after: undefined, spec: { size: 1 }, indexed: [1] })
})

test('any other error denies, and shows only in the log; no value of a Secret shows anywhere', async () => {
  const { serve, create, admin, namespace, logger } = await admissionRig()
  await serve((on) => {
    on.validate(WIDGETS, { id: 'broken', labels: { heard: ABSENT } }, () =>
      Promise.reject(new Error('postgres://internal')),
    )
    on.validate('v1/secrets', 'quoting', ({ body }) =>
      Promise.reject(new AdmissionError(`${atob(body.data.key)} is weak`)),
    )
  })
  expect(await refusal(create('w'))).toMatch(
    /denied the request: The validate handler 'broken' failed. The operator's log says why.$/,
  )
  expect(logger.at('error').join()).toContain('postgres://internal')
  expect(
    await refusal(
      admin.resource('v1/secrets').create({ metadata: { name: 's', namespace }, stringData: { key: 'canary' } }),
    ),
  ).toContain('[redacted] is weak')
  expect(logger.lines.join()).not.toContain('canary')
})

test.each([
  ['fail', /denied the request: The validate handler 'slow' gave no answer in time/],
  ['ignore', /^w$/],
])('a handler that overruns is aborted and answered for, under the policy %s', async (failurePolicy, outcome) => {
  const { serve, create, calls } = await admissionRig()
  await serve((on) =>
    on.validate(
      WIDGETS,
      { id: 'slow', labels: { heard: ABSENT }, timeout: '1s', failurePolicy },
      ({ signal }) => new Promise(() => calls.push(signal)),
    ),
  )
  expect(
    await create('w').then(
      ({ metadata }) => metadata.name,
      ({ message }) => message,
    ),
  ).toMatch(outcome)
  expect(calls.map(({ reason }) => reason.reason)).toEqual(['timeout'])
})

test('keys with slashes and tildes are added and removed, with and without their parents', async () => {
  const { serve, create, edit } = await admissionRig()
  await serve((on) =>
    on.mutate(WIDGETS, 'mark', ({ labels, patch }) => {
      patch.merge({ metadata: { annotations: { 'example.com/x': labels.off ? null : 'on' } } })
      patch.transform((body) => void (body.spec = { ...body.spec, data: { ...body.spec?.data, 'a~b/c': '~1' } }))
    }),
  )
  const partsOf = ({ metadata, spec }) => [metadata.annotations, spec]
  const [data, big] = [{ 'a~b/c': '~1' }, 2n ** 60n + 1n]
  expect(partsOf(await create('bare', null))).toEqual([{ 'example.com/x': 'on' }, { data }])
  expect(
    partsOf(await create('full', { big, data: { other: '1' } }, { annotations: { 'example.com/y': 'kept' } })),
  ).toEqual([
    { 'example.com/x': 'on', 'example.com/y': 'kept' },
    { big, data: { ...data, other: '1' } },
  ])
  const off = { labels: { off: 'yes' } }
  expect(partsOf(await edit('full', undefined, off))[0]).toEqual({ 'example.com/y': 'kept' })
  expect([partsOf(await edit('bare', undefined, off)), partsOf(await create('never', {}, off))]).toEqual([
    [undefined, { data }],
    [undefined, { data }],
  ])
})

test('a field handler is asked when that changes or goes, and removing a label does not get round a validator', async () => {
  const { serve, create, edit, entries } = await admissionRig()
  await serve((on) =>
    on.validate(
      WIDGETS,
      {
        id: 'fixed',
        field: 'spec.size',
        labels: { tier: 'gold', team: PRESENT, trial: ABSENT, any: () => true },
        operations: ['UPDATE'],
      },
      deny,
    ),
  )
  await create('w', { size: 1 }, { labels: { tier: 'gold', team: 'a' } })
  await edit('w', { colour: 'red' })
  for (const [spec, metadata] of [[{ size: 2 }], [{ size: null }], [{ size: 2 }, { labels: null }]])
    expect(await refusal(edit('w', spec, metadata))).toContain('denied the request: no')
  expect((await entries()).at(-1).objectSelector.matchExpressions).toEqual([
    { key: 'tier', operator: 'In', values: ['gold'] },
    { key: 'team', operator: 'Exists' },
    { key: 'trial', operator: 'DoesNotExist' },
  ])
})

test.each([
  [undefined, [undefined]],
  ['status', ['status']],
  ['*', [undefined, 'status']],
])('with the subresource %s, a handler sees %j', async (subresource, seen) => {
  const { serve, create, widgets, calls } = await admissionRig()
  await serve((on) =>
    on.validate(
      WIDGETS,
      { id: 'see', subresource, labels: { heard: ABSENT } },
      (context) => void calls.push(context.subresource),
    ),
  )
  await widgets.subresource('status').patch(await create('w'), { status: { count: 1 } })
  expect(calls).toEqual(seen)
})

test('a CONNECT, whose object has no metadata, is reviewed', async () => {
  const { serve, admin, namespace } = await admissionRig()
  await serve((on) =>
    on.validate('v1/pods', { id: 'exec', operations: ['CONNECT'], subresource: 'exec' }, ({ name, body }) =>
      Promise.reject(new AdmissionError(`no ${body.command} in ${name}`)),
    ),
  )
  await admin
    .resource('v1/pods')
    .create({ metadata: { name: 'p', namespace }, spec: { containers: [{ name: 'c', image: 'i' }] } })
  const exec = {
    method: 'POST',
    path: `/api/v1/namespaces/${namespace}/pods/p/exec`,
    query: { command: 'sh', stdout: true },
  }
  expect(await refusal(admin.request(exec))).toContain('no sh in p')
})

test('a namespace that a pattern leaves out is not reviewed', async () => {
  const { serve, widgets, namespace, addNamespace, create } = await admissionRig()
  // A pattern cannot be a selector, so the label keeps other tests' objects away.
  const labels = { only: namespace }
  await serve((on) => on.validate(WIDGETS, { id: 'all', labels }, deny), { namespaces: [`${namespace}*`] })
  expect(await refusal(create('w', {}, { labels }))).toContain('denied')
  await widgets.create({ metadata: { name: 'w', namespace: await addNamespace(), labels } })
})

test("a typed validator enforces the schema's refinements, but not on a spec that is stored already", async () => {
  const { serve, create, edit, remove } = await admissionRig()
  const Widget = defineResource({
    group: 'test.example.com',
    version: 'v1',
    kind: 'Widget',
    spec: z.object({
      size: z
        .number()
        .refine((size) => size % 2 === 0, 'must be even')
        .default(2),
    }),
  })
  await create('old', { size: 1 })
  const specs = []
  await serve((on) =>
    on.validate(
      Widget,
      { id: 'typed', labels: { heard: ABSENT }, operations: ['CREATE', 'UPDATE', 'DELETE'] },
      ({ spec }) => void specs.push(spec.size),
    ),
  )
  expect(await refusal(create('w', { size: 3 }))).toContain('spec.size: must be even')
  await create('w')
  await edit('old', undefined, { labels: { a: 'b' } })
  await remove('old')
  expect(specs).toEqual([2, 1, 1])
})

describe('while a validator denies every update', () => {
  async function strict(options) {
    const cluster = await admissionRig()
    const gate = Promise.withResolvers()
    await cluster.serve((on) => {
      on.validate(WIDGETS, { id: 'never', operations: ['UPDATE'], subresource: '*' }, deny)
      on.mutate(WIDGETS, { id: 'stamp', operations: ['UPDATE'], labels: { stamped: PRESENT } }, ({ patch }) =>
        patch.merge({ spec: { stamp: Math.random() } }),
      )
      on.create(WIDGETS, 'make', async ({ step, client, body }) => {
        await step('one', () => 1)
        if (body.metadata.labels)
          await createApplySet(client, { id: 'set', owner: body }).apply([
            { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' } },
          ])
      })
      on.delete(WIDGETS, 'drop', ({ step }) => step('two', () => gate.promise))
    }, options)
    return { ...cluster, gate }
  }

  test.each(['annotation', 'status'])('state in the %s is stored, and finalizers come and go', async (storage) => {
    const { create, remove, gone, edit, read, gate, logger } = await strict({ storage })
    await create('w', {}, { finalizers: ['example.com/other'], labels: { stamped: 'yes' } })
    await expect.poll(() => logger.lines.join()).toContain('The create handler succeeded')
    await remove('w')
    gate.resolve()
    await expect.poll(async () => (await read('w')).metadata.finalizers).toEqual(['example.com/other'])
    await edit('w', undefined, { finalizers: null })
    await gone('w')
  })

  test('nothing else passes as bookkeeping, whoever sends it', async () => {
    const { create, created, read, remove, widgets, gate, ...cluster } = await strict()
    await create('w', { size: 1 }, { finalizers: ['example.com/other'] })
    await created('w')
    const widget = await read('w')
    const key = stateKeyOf(widget)
    const state = { [key]: `${widget.metadata.annotations[key]} ` }
    const tryOut = (patch, api = widgets) =>
      api.patch(widget, patch, { dryRun: true }).then(
        () => 'allowed',
        ({ code }) => code,
      )
    const disguised = [
      { metadata: { annotations: state }, spec: { size: 2 } },
      { metadata: { annotations: state, labels: { a: 'b' } } },
      { metadata: { annotations: { ...state, [`${NAME}/skip-cleanup`]: 'true' } } },
      { metadata: { annotations: { [`${NAME}/keelson-state.other`]: 'x' } } },
      { metadata: { annotations: { [key.replace(NAME, 'other.example.com')]: 'x' } } },
      { metadata: { annotations: state, ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name: 'p', uid: 'u' }] } },
      { metadata: { finalizers: [FINALIZER] } },
    ]
    expect(await tryOut({ metadata: { annotations: state } })).toBe('allowed')
    for (const patch of disguised) expect([patch, await tryOut(patch)]).toEqual([patch, 403])
    expect(await tryOut({ status: { count: 1, keelson: { [NAME]: '{}' } } }, widgets.subresource('status'))).toBe(403)

    const { grant, kubeconfig } = await testAccount(cluster)
    await grant(['get', 'patch'])
    const stranger = (await testClient({ kubeconfig })).resource(WIDGETS)
    expect([
      await tryOut({ metadata: { annotations: state } }, stranger),
      await tryOut({ metadata: { finalizers: null } }, stranger),
    ]).toEqual([403, 403])
    await remove('w')
    expect(await tryOut({ metadata: { finalizers: null }, spec: { size: 2 } }, stranger)).toBe(403)
    expect(await tryOut({ metadata: { finalizers: [FINALIZER] } }, stranger)).toBe('allowed')
    gate.resolve()
  })
})

test('a validator that needs a Secret holds up neither progress nor deletion once that has gone', async () => {
  const { serve, create, created, edit, remove, gone, admin, namespace } = await admissionRig()
  const gate = Promise.withResolvers()
  await serve((on) => {
    on.validate(WIDGETS, { id: 'needs', labels: { heard: ABSENT } }, async ({ client }) => {
      if (!(await client.resource('v1/secrets').find('s', { namespace }))) throw new AdmissionError('no Secret')
    })
    on.create(WIDGETS, 'make', () => gate.promise)
    on.delete(WIDGETS, 'drop', () => {})
  })
  const secret = await admin.resource('v1/secrets').create({ metadata: { name: 's', namespace } })
  await create('w')
  await admin.resource('v1/secrets').delete(secret)
  gate.resolve()
  await created('w')
  expect(await refusal(edit('w', { size: 2 }))).toContain('no Secret')
  await remove('w')
  await gone('w')
})

test('a mutator can be asked about a deletion, where its patch is dropped with a warning', async () => {
  const { serve, create, widgets, logger } = await admissionRig()
  await serve((on) =>
    on.mutate(WIDGETS, { id: 'last', operations: ['DELETE'] }, ({ spec, patch }) =>
      spec.stays ? deny() : void patch.merge({ spec: { late: true } }),
    ),
  )
  const [stays, goes] = [await create('stays', { stays: true }), await create('goes')]
  await expect
    .poll(() => widgets.delete(stays, { dryRun: true }).catch(({ message }) => message))
    .toMatch(/denied the request: no/)
  await widgets.delete(goes)
  expect([await widgets.find(goes), logger.at('warn').join()]).toEqual([
    undefined,
    expect.stringContaining('patch is dropped'),
  ])
})
