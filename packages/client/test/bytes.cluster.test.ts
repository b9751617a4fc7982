// What is sent arrives as it was, and so does what the server sends back.

import * as fc from 'fast-check'
import { FUZZ, recordingLogger, testClient, testCluster, testProxy, uniqueName, WIDGETS } from 'test-support'
import { expect, test } from 'vitest'

/** The characters and words that mean something to YAML or to JSON, among all others. */
const AWKWARD = [
  ...Array.from(
    '\0\b\t\n\r "\\/#:&*!|<>%@`{}[],?-~\x7F\x80\x85\x9F\xA0\u2028\u2029\uFEFF\uFFFD\uFFFE\uFFFF😀\u{10FFFF}',
  ),
  'null',
  '<<',
  '---',
  '\\u0041',
  '":',
]
const short = fc.string({
  unit: fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })),
  maxLength: 12,
})
const anyText = fc.oneof(
  { weight: 5, arbitrary: short },
  { weight: 1, arbitrary: short.map((text) => text.repeat(200)) },
)

test('any Unicode, as a key or as a value, comes back from every verb as it was sent', async () => {
  const { widgets, namespace, admin } = await testCluster()
  const status = widgets.subresource('status')
  const property = fc.property(
    fc.array(fc.tuple(anyText, anyText), { minLength: 12, maxLength: 18 }),
    async (pairs) => {
      const [texts, name] = [
        Object.fromEntries(pairs.map(([key, value]) => [`k${key}`, [value, { [key]: value }]])),
        uniqueName(),
      ]
      const metadata = { name, namespace }
      const changes = widgets.watch({ namespace, name })
      const created = await widgets.create({ metadata, spec: { create: texts } })
      await widgets.replace({ ...created, spec: { ...created.spec, replace: texts } })
      await widgets.patch({ metadata }, { spec: { merge: texts } })
      await widgets.patch({ metadata }, [{ op: 'add', path: '/spec/json', value: texts }])
      await widgets.apply({ metadata, spec: { apply: texts } })
      await widgets.update({ metadata }, (body) => void (body.spec.update = texts))
      await status.patch({ metadata }, { status: { patch: texts } })
      const last = await status.apply({ metadata, status: { apply: texts } })
      const read = [
        last,
        await widgets.get({ metadata }),
        (await widgets.list({ namespace })).items[0],
        (await changes.next()).value.object,
      ]
      await changes.return()
      await widgets.delete({ metadata })
      const each = (...verbs) => Object.fromEntries(verbs.map((verb) => [verb, texts]))
      const sent = {
        spec: each('create', 'replace', 'merge', 'json', 'apply', 'update'),
        status: each('patch', 'apply'),
      }
      for (const body of read)
        expect(JSON.stringify([body.spec, body.status], sorted)).toBe(JSON.stringify([sent.spec, sent.status], sorted))

      const [maps, value] = [admin.resource('v1/configmaps'), pairs.flat().join('')]
      await maps.apply({ metadata, data: { apply: value } })
      expect((await maps.patch({ metadata }, { data: { strategic: value } }, { type: 'strategic' })).data).toEqual({
        apply: value,
        strategic: value,
      })
    },
  )
  await fc.assert(property, { ...FUZZ, numRuns: Math.ceil(FUZZ.numRuns / 40) })
})

function sorted(_, value) {
  return typeof value === 'object' && !Array.isArray(value)
    ? Object.entries(value).toSorted(([left], [right]) => (left < right ? -1 : 1))
    : value
}

test.each([true, false])(
  'a write that causes hundreds of warnings succeeds, and they are logged (HTTP/2: %s)',
  async (http2) => {
    const { namespace, plane } = await testCluster()
    const logger = recordingLogger()
    const client = await testClient({
      logger,
      kubeconfig: http2 ? plane.kubeconfig : (await testProxy({ http2 })).kubeconfig,
    })
    const unknown = Object.fromEntries(Array.from({ length: 180 }, (_, n) => [`é${n}`, 1]))
    await client.resource(WIDGETS).create({ metadata: { name: 'w', namespace }, ...unknown })
    expect(logger.at('warn').length).toBeGreaterThan(128)
    expect(logger.at('warn').join()).toMatch(http2 ? 'unknown field "é1"' : /unknown field ".+1"/)
  },
)

test('a large list is sent compressed, and its limit holds for its real size', async () => {
  const { create, namespace } = await testCluster()
  await create('w', { text: 'é'.repeat(200_000) })
  const proxy = await testProxy()
  const list = async (limits) =>
    (await testClient({ kubeconfig: proxy.kubeconfig, limits })).resource(WIDGETS).list({ namespace })
  expect((await list()).items[0].spec.text).toBe('é'.repeat(200_000))
  expect(proxy.requests.at(-1).headers['accept-encoding']).toBe('gzip')
  await expect(list({ responseBytes: 100_000 })).rejects.toMatchObject({ reason: 'too-large' })
})

test('a watch with a name sees only that object, and one with a timeout ends by itself', async () => {
  const { create, widgets, namespace } = await testCluster()
  for (const name of ['a', 'b']) await create(name)
  const events = await Array.fromAsync(widgets.watch({ namespace, name: 'b', timeout: '2s' }))
  expect(events.map(({ type, object }) => `${type} ${object.metadata.name}`)).toEqual(['ADDED b'])
})
