import { diff as deepObjectDiff } from 'deep-object-diff'
import jsonPatch from 'fast-json-patch'
import type { Client } from 'keelson'
import { diff } from 'keelson/diff'
import microdiff from 'microdiff'
import type { Figures } from './report.ts'

type Body = Record<string, unknown>

const LIBRARIES: Readonly<Record<string, (before: Body, after: Body) => unknown>> = {
  '@keelson/diff': diff,
  microdiff: (before, after) => microdiff(before, after, { cyclesFix: false }),
  'deep-object-diff': deepObjectDiff,
  'fast-json-patch': (before, after) => jsonPatch.compare(before, after),
}
const CALLS = 20_000

/**
 * Returns a benchmark for each diff library, which measures microseconds per call on objects from a real API server.
 */
export async function diffs(client: Client, namespace: string): Promise<Record<string, () => Promise<Figures>>> {
  const metadata = { name: 'web', namespace, labels: { app: 'web', tier: 'front' } }
  const probe = { httpGet: { path: '/healthz', port: 8080 } }
  const container = {
    name: 'web',
    image: 'web:1',
    env: ['A', 'B', 'C', 'D'].map((name) => ({ name, value: name })),
    ports: [{ containerPort: 8080 }],
    resources: { requests: { cpu: '100m', memory: '64Mi' }, limits: { memory: '128Mi' } },
    livenessProbe: probe,
    readinessProbe: probe,
  }
  const spec = { containers: [container] }
  const template = { metadata: { labels: metadata.labels }, spec }
  const bodies = {
    Deployment: await client
      .resource('apps/v1/deployments')
      .create({ metadata, spec: { selector: { matchLabels: metadata.labels }, template } }),
    Pod: await client.resource('v1/pods').create({ metadata, spec }),
  }
  const cases = Object.entries(bodies).flatMap(([kind, body]) => {
    const text = JSON.stringify(body)
    const pair = (after: string): [Body, Body] => [JSON.parse(text) as Body, JSON.parse(after) as Body]
    return [
      [`${kind}, equal`, pair(text)],
      [`${kind}, one change`, pair(text.replace('web:1', 'web:2'))],
    ] as const
  })
  const measure = (compare: (typeof LIBRARIES)[string]) => async (): Promise<Figures> =>
    Object.fromEntries(
      cases.map(([name, [before, after]]) => {
        const began = performance.now()
        for (let call = 0; call < CALLS; call++) compare(before, after)
        return [name, ((performance.now() - began) * 1000) / CALLS]
      }),
    )
  return Object.fromEntries(Object.entries(LIBRARIES).map(([name, compare]) => [name, measure(compare)]))
}
