// The type checker is this file's test: each value has exactly the stated type, and each marked line must not compile.

import type { V1Deployment, V1NetworkPolicy } from '@kubernetes/client-node'
import {
  child,
  createOperator,
  type DeepReadonly,
  defineResource,
  foreignResource,
  type GenerateContext,
  type Generated,
  type Resource,
} from 'keelson'
import { ConfigMap, Deployment, Namespace, Pod, ResourceClaim, type Toleration as TolerationType } from 'keelson/kinds'
import { EnvVar, PodTemplateSpec, ResourceRequirements, Toleration } from 'keelson/zod'
import type { Service } from 'kubernetes-types/core/v1.d.ts'
import { z } from 'zod'
import { hasType } from './has-type.ts'

const App = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'App',
  ready: true,
  spec: z.object({
    host: z.string().optional(),
    resources: ResourceRequirements.optional(),
    tolerations: z.array(Toleration).default([]),
    env: z.array(EnvVar).default([]),
    template: PodTemplateSpec,
  }),
  status: z.object({ replicas: z.number(), phase: z.enum(['Up', 'Down']), last: z.object({ version: z.string() }) }),
})
const Fleet = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'Fleet',
  scope: 'Cluster',
  spec: z.object({}),
})
const Route = foreignResource<{ spec: { host: string }; status?: { isAccepted: boolean } }>({
  group: 'example.com',
  version: 'v1',
  kind: 'Route',
})
const { on } = createOperator({ name: 'types.example.com' })

declare const published: [V1Deployment, V1NetworkPolicy, Service]

on.generate(App, 'typed', ({ name, namespace, spec, status, children }) => {
  hasType<string>()(namespace)
  hasType<number | undefined>()(status.observedGeneration)
  hasType<DeepReadonly<TolerationType[]>>()(spec.tolerations)
  const { resources, tolerations, env, template } = spec
  const server = Deployment.manifest({ metadata: { name }, spec: { selector: {}, template } })
  const pod = Pod.manifest({ metadata: { name }, spec: { tolerations, containers: [{ name, resources, env }] } })
  const route = spec.host && Route.manifest({ metadata: { name }, spec: { host: spec.host } })
  const replicas = hasType<number | undefined>()(children.get(Deployment, name)?.status?.readyReplicas)
  return {
    children: [
      server,
      child(pod, {
        dependsOn: [server, route],
        readyWhen: (live) => hasType<string | undefined>()(live.status?.phase) === 'Running',
      }),
      route,
      spec.host && { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } },
      child(
        { apiVersion: 'example.com/v1', kind: 'Other', metadata: { name } },
        { readyWhen: (live) => Boolean(live.status) },
      ),
      ...published,
      child(published[0], { keep: true }),
    ],
    status: { replicas, phase: 'Up' },
    ready: 'children',
  }
})
on.create(Fleet, 'cluster-scoped', ({ namespace }) => hasType<string | undefined>()(namespace))
on.create(Namespace, 'built-in', ({ namespace }) => hasType<string | undefined>()(namespace))
on.create('widgets', 'untyped', ({ namespace }) => hasType<string | undefined>()(namespace))
on.create(Route, 'foreign', ({ namespace }) => hasType<string>()(namespace))
on.delete(App, 'sees', ({ name, children }) => hasType<string | undefined>()(children.get(ConfigMap, name)?.data?.host))
on.status(App, 'silent', () => {})
on.generate(App, 'silent', async () => {})
on.status(App, 'bare', async () => ({ phase: 'Down', last: { version: '1' } }))
// `hostnameOverride` and this kind are newer than Kubernetes 1.30.
Pod.manifest({ metadata: { name: 'new' }, spec: { containers: [], hostnameOverride: 'db' } })
ResourceClaim.manifest({ metadata: { name: 'new' }, spec: {} })

/** A function may register a handler for whichever resource it is given. */
export function declareFor<Ref extends Resource>(
  resource: Ref,
  handler: (context: GenerateContext<Ref>) => Generated<Ref>,
): void {
  on.generate(resource, 'given', handler)
  on.generate(resource, 'none', () => ({ children: [] }))
  on.generate(resource, 'passed-on', async (context) => handler(context))
}

const base = { selector: {}, template: {} }
// @ts-expect-error The field is called `replicas`.
Deployment.manifest({ metadata: { name: 'web' }, spec: { ...base, replica: 'three' } })
// @ts-expect-error `replicas` is a number.
Deployment.manifest({ metadata: { name: 'web' }, spec: { ...base, replicas: 'three' } })
// @ts-expect-error A defined resource's manifest needs what its schema requires.
App.manifest({ metadata: { name: 'shop' }, spec: {} })
// @ts-expect-error A Route's status has no such field.
child(Route.manifest({ metadata: { name: 'web' }, spec: { host: 'a' } }), { readyWhen: (up) => !up.status?.isReady })
// @ts-expect-error The string 'False' would count as true.
child(Pod.manifest({ metadata: { name: 'web' } }), { readyWhen: (live) => live.status?.conditions?.[0]?.status })
// @ts-expect-error A function that forgets to return its manifest would have all its children pruned.
on.generate(App, 'forgets', ({ spec }) => ({ children: spec.env.map(() => {}) }))
// @ts-expect-error The phase is one of two words.
on.generate(App, 'misspelt', () => ({ children: [], status: { phase: 'up' } }))
// @ts-expect-error Only a generate handler has children.
on.status(App, 'childless', () => ({ status: {}, ready: 'children' }))
