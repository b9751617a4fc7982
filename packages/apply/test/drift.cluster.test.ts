// A seeded property test: another manager makes random valid edits, and the declaration changes at random.

import * as fc from 'fast-check'
import { crdFor, installCrd, uniqueName } from 'test-support'
import { expect, test } from 'vitest'
import { child } from '../src/index.ts'
import { of, outcomesOf, setup } from './manifests.ts'

const oneOf = (...values) => fc.constantFrom(...values)
const some = (members) => fc.record(members, { requiredKeys: [] })
const fromField = { valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }
const keyed = (names, rest) =>
  fc
    .tuple(
      ...names.map((name) =>
        fc.option(
          rest.map((more) => ({ name, ...more })),
          { freq: 3 },
        ),
      ),
    )
    .map((items) => items.filter(Boolean))

const container = some({
  env: keyed(['A', 'B'], oneOf({ value: '1' }, { value: '2' }, fromField)),
  ports: oneOf(
    [{ name: 'http', containerPort: 80 }],
    [{ name: 'http', containerPort: 81 }],
    [{ name: 'web', containerPort: 80 }],
  ),
  livenessProbe: oneOf({ httpGet: { port: 80 } }, { tcpSocket: { port: 80 } }, { exec: { command: ['true'] } }),
  resources: oneOf({ requests: { cpu: '2' } }, { limits: { cpu: '1' } }, { limits: { memory: '1Gi' } }),
  args: oneOf(['a'], ['a', 'b']),
})
const template = (pod) =>
  fc
    .tuple(
      container,
      oneOf('one', 'two'),
      keyed(['v', 'w'], oneOf({ emptyDir: {} }, { configMap: { name: 'c' } }, { secret: { secretName: 's' } })),
    )
    .map(([main, image, volumes]) => ({
      metadata: { labels: { app: 'a' } },
      spec: { containers: [{ name: 'main', image, ...main }], volumes, ...pod },
    }))
const selector = fc.constant({ matchLabels: { app: 'a' } })
const both = (...parts) => fc.tuple(...parts).map((all) => Object.assign({}, ...all))
const SOURCE = oneOf({ git: 'g' }, { image: 'i' }, { url: 'u' })

/** For each kind: its specs, and the members of a spec that cannot be changed in place. */
const KINDS = {
  Deployment: {
    apiVersion: 'apps/v1',
    spec: both(
      fc.record({ selector, replicas: fc.constant(0), template: template() }),
      some({ strategy: oneOf({ type: 'Recreate' }, { type: 'RollingUpdate', rollingUpdate: { maxSurge: 2 } }) }),
    ),
  },
  StatefulSet: {
    apiVersion: 'apps/v1',
    immutable: ['serviceName'],
    spec: both(
      fc.record({ selector, serviceName: oneOf('a', 'a', 'b'), template: template() }),
      some({
        replicas: oneOf(0, 2),
        updateStrategy: oneOf({ type: 'OnDelete' }, { type: 'RollingUpdate', rollingUpdate: { partition: 1 } }),
      }),
    ),
  },
  Service: {
    apiVersion: 'v1',
    spec: both(
      fc.record({
        selector: oneOf({ app: 'a' }, { app: 'b', tier: 't' }),
        ports: oneOf(
          [{ port: 80 }],
          [{ name: 'http', port: 80 }],
          [{ name: 'http', port: 81 }],
          [
            { name: 'http', port: 82 },
            { name: 'dns', port: 53, protocol: 'UDP' },
          ],
        ),
      }),
      oneOf(
        {},
        { type: 'ClusterIP' },
        { type: 'NodePort', externalTrafficPolicy: 'Local' },
        { type: 'LoadBalancer', loadBalancerSourceRanges: ['10.0.0.0/8'] },
      ),
      oneOf({}, { sessionAffinity: 'None' }, { sessionAffinity: 'ClientIP' }),
    ),
  },
  Job: {
    apiVersion: 'batch/v1',
    immutable: ['template'],
    spec: both(
      fc.record({
        template: oneOf('one', 'one', 'two').map((image) => ({
          spec: { restartPolicy: 'Never', containers: [{ name: 'main', image }] },
        })),
      }),
      some({ activeDeadlineSeconds: oneOf(60, 90), backoffLimit: oneOf(1, 2), suspend: fc.boolean() }),
    ),
  },
  Widget: {
    spec: both(
      fc.record({ source: SOURCE }),
      some({
        size: oneOf(1, 2),
        parts: keyed(['a', 'b'], fc.record({ source: SOURCE })),
        tags: oneOf({ a: '1' }, { b: '2' }),
      }),
    ),
  },
}

/** Installs a kind with unions and a keyed list, and returns its API version. */
async function installWidgets(admin) {
  const crd = crdFor({ group: `${uniqueName()}.example.com` })
  const text = { type: 'string' }
  const source = {
    type: 'object',
    properties: { git: text, image: text, url: text },
    oneOf: ['git', 'image', 'url'].map((name) => ({ required: [name] })),
  }
  const items = { type: 'object', required: ['name'], properties: { name: text, source } }
  const parts = { type: 'array', items, 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] }
  const properties = { source, parts, size: { type: 'integer' }, tags: { type: 'object', additionalProperties: text } }
  crd.spec.versions[0].schema.openAPIV3Schema.properties.spec = { type: 'object', properties }
  await installCrd(admin, crd)
  return `${crd.spec.group}/v1`
}

/** The order of a keyed list is not declared once others have added to it, so lists are compared by their items. */
function missingIn(live, declared, path = 'spec') {
  if (Array.isArray(declared))
    return declared.flatMap((item) =>
      live?.some((other) => missingIn(other, item).length === 0) ? [] : `${path} ${JSON.stringify(item)}`,
    )
  if (typeof declared !== 'object') return live === declared ? [] : [path]
  return Object.entries(declared).flatMap(([key, value]) => missingIn(live?.[key], value, `${path}.${key}`))
}

test.each(Object.keys(KINDS))(
  'whatever others do to a %s, what is declared comes true, in place, and the writes stop',
  async (kind) => {
    const { open, admin, byHand, live, again } = await setup()
    const { apiVersion = await installWidgets(admin), spec: specs, immutable = [] } = KINDS[kind]
    const steps = fc.array(
      fc.record({ edit: fc.option(specs, { freq: 5 }), declared: fc.option(specs, { freq: 3 }) }),
      { minLength: 3, maxLength: 5 },
    )
    let [played, edits] = [0, 0]

    async function play(first, later) {
      const name = `x${played++}`
      const set = open({ id: name })
      const manifestOf = (spec) => of(apiVersion, kind, name, { spec })
      let spec = first
      await set.apply([manifestOf(spec)])
      for (const { edit, declared } of later) {
        const { uid } = (await live(manifestOf(spec))).metadata
        if (edit) {
          // The other writer swaps the spec for another valid one, and keeps what it could not change.
          const fixed = [...immutable, 'selector', 'clusterIP', 'clusterIPs'].filter(
            (key) => kind !== 'Service' || key !== 'selector',
          )
          await byHand(
            manifestOf(spec),
            (body) => (body.spec = { ...edit, ...Object.fromEntries(fixed.map((key) => [key, body.spec[key]])) }),
          )
          edits++
        }
        const isReplaced =
          declared !== null && immutable.some((key) => JSON.stringify(declared[key]) !== JSON.stringify(spec[key]))
        spec = declared ?? spec
        const children = [child(manifestOf(spec), { replace: true })]
        expect(outcomesOf(await set.apply(children))).toEqual([
          expect.stringMatching(isReplaced ? /^replaced$/ : /^(updated|unchanged)$/),
        ])
        const body = await live(manifestOf(spec))
        expect([missingIn(body.spec, spec), body.metadata.uid !== uid]).toEqual([[], isReplaced])
        expect(await again(set, children)).toEqual(['unchanged', 0])
      }
      await set.apply([])
    }

    const numRuns = Number(process.env.KEELSON_DRIFTS ?? 8)
    await fc.assert(fc.asyncProperty(specs, steps, play), {
      seed: Number(process.env.KEELSON_SEED ?? 1),
      numRuns,
      endOnFailure: true,
    })
    expect(edits).toBeGreaterThan(numRuns)
  },
)
