// An application whose parts come up in order, and go in the reverse order.

import { child, childName, createOperator, defineResource, foreignResource } from 'keelson'
import { Deployment, Job } from 'keelson/kinds'
import { EnvVar, ResourceRequirements } from 'keelson/zod'
import { z } from 'zod'

export const App = defineResource({
  group: 'example.com',
  version: 'v1',
  kind: 'App',
  ready: true,
  spec: z.object({
    version: z.string().regex(/^[a-z\d]([a-z\d.-]*[a-z\d])?$/), // It becomes part of a name.
    host: z.string().optional(),
    env: z.array(EnvVar).default([]),
    resources: ResourceRequirements.optional(),
  }),
  status: z.object({ replicas: z.number().int() }),
})

export const Route = foreignResource<{ spec: { host: string; service: string }; status?: { isAccepted?: boolean } }>({
  group: 'routing.example.com',
  version: 'v1',
  kind: 'Route',
})

const operator = createOperator({ name: 'apps.example.com' })

operator.on.generate(App, { id: 'parts', kinds: [Job, Deployment, Route] }, ({ name, spec, children }) => {
  const { version, host, env, resources } = spec
  const container = { name: 'app', image: `shop:${version}`, env, resources }
  const labels = { app: name }

  const migration = Job.manifest({
    metadata: { name: childName(name, version) },
    spec: { template: { spec: { restartPolicy: 'Never', containers: [{ ...container, args: ['migrate'] }] } } },
  })
  const server = Deployment.manifest({
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers: [container] } } },
  })
  const route = host && Route.manifest({ metadata: { name }, spec: { host, service: name } })

  return {
    children: [
      child(migration, { once: true }),
      child(server, { dependsOn: [migration] }),
      route && child(route, { dependsOn: [server], readyWhen: ({ status }) => status?.isAccepted }),
    ],
    status: { replicas: children.get(Deployment, name)?.status?.readyReplicas },
    ready: 'children',
  }
})

export default operator
