// Operators with one bug each.

import { randomUUID } from 'node:crypto'
import { adopt, childName } from 'keelson'
import { ConfigMap, Secret } from 'keelson/kinds'
import { dropServer, Gadget, type Planted, putServer, withServers } from './world.ts'

export const BUGS: Readonly<Record<string, Planted>> = {
  'no-key': {
    what: 'A step creates a server without an idempotency key',
    problem: 'duplicated',
    register: (on) => on.create(Gadget, 'make', ({ step }) => step('server', () => putServer(randomUUID(), 1))),
  },
  'create-again': {
    what: 'A handler creates a ConfigMap, and fails if that exists',
    problem: 'never succeeds',
    register: (on) =>
      on.create(Gadget, 'make', ({ client, body }) =>
        client.resource(ConfigMap).create(adopt({}, body, { strict: true })),
      ),
  },
  'generate-name': {
    what: 'A handler creates a ConfigMap under a generated name',
    problem: 'duplicated',
    register: (on) =>
      on.create(Gadget, 'make', ({ client, namespace }) =>
        client.resource(ConfigMap).create({ metadata: { generateName: 'part-', namespace } }),
      ),
  },
  memory: {
    what: 'The cleanup finds its server through the memo',
    problem: 'extra',
    register(on): void {
      on.create(Gadget, 'make', ({ name, memo }) => putServer((memo.server = name), 1))
      on.delete(Gadget, 'drop', ({ memo }) => dropServer(String(memo.server)))
    },
  },
  password: {
    what: 'A declared Secret gets a new password at each call',
    problem: 'changed by a restart',
    register: (on) =>
      on.generate(Gadget, 'login', ({ name }) => ({
        children: [Secret.manifest({ metadata: { name }, stringData: { password: randomUUID() } })],
      })),
  },
  'missed-event': {
    what: 'An event handler does the cleanup',
    problem: 'extra',
    register(on): void {
      on.create(Gadget, 'make', ({ name }) => putServer(name, 1))
      on.event(Gadget, 'drop', ({ type, name }) => type === 'DELETED' && dropServer(name))
    },
  },
  increment: {
    what: 'An update adds the difference, and does not set the size',
    problem: 'different',
    register(on): void {
      on.create(Gadget, 'make', ({ name, spec }) => putServer(name, spec.size))
      on.update(Gadget, { id: 'grow', field: 'spec.size' }, ({ name, before, after }) =>
        withServers((servers) => (servers[name] = { size: (servers[name]?.size ?? 0) + after - before })),
      )
    },
  },
  'already-gone': {
    what: 'The cleanup fails if its server has gone already',
    problem: 'stuck finalizer',
    register(on): void {
      on.create(Gadget, 'make', ({ name }) => putServer(name, 1))
      on.delete(Gadget, 'drop', ({ name }) =>
        withServers((servers) => {
          if (!servers[name]) throw new Error('There is no such server.')
          delete servers[name]
        }),
      )
    },
  },
  swallowed: {
    what: "A handler logs a write's error, and goes on",
    problem: 'missing',
    register: (on) =>
      on.create(Gadget, 'make', ({ client, body, logger }) =>
        client
          .resource(ConfigMap)
          .apply(adopt({}, body, { strict: true }))
          .catch(() => logger.warn('The ConfigMap was not written.')),
      ),
  },
  'stale-cache': {
    what: 'A create handler takes a default when its cache lacks an object',
    problem: 'different',
    fixtures: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'sizes' }, data: { size: '5' } }],
    register(on): void {
      on.event(ConfigMap, 'watch', () => {})
      on.create(Gadget, 'make', ({ name, namespace, cache }) =>
        putServer(name, Number(cache.get(ConfigMap, 'sizes', { namespace })?.data?.size ?? 1)),
      )
    },
  },
  'hot-loop': {
    what: 'A reconcile handler stamps its own object through the client',
    problem: 'endless writes',
    register: (on) =>
      on.reconcile(Gadget, 'stamp', async ({ client, body }) => {
        await client.resource(Gadget).patch(body, { metadata: { labels: { seen: randomUUID() } } })
      }),
  },
  'unseen-edit': {
    what: 'The cleanup assumes that the last edit has been handled',
    problem: 'extra',
    register(on): void {
      on.field(Gadget, { id: 'move', field: 'spec.size' }, ({ name, reason, before, after }) => {
        if (reason === 'delete') return
        putServer(`${name}-${after}`, after)
        dropServer(`${name}-${before}`)
      })
      on.delete(Gadget, 'drop', ({ name, spec }) => dropServer(`${name}-${spec.size}`))
    },
  },
  'empty-list': {
    what: 'A handler reads the first item of a list that may be empty',
    problem: 'accidental error',
    register: (on) => on.status(Gadget, 'note', ({ spec }) => ({ note: (spec.tags[0] as string).toUpperCase() })),
  },
  'bad-label': {
    what: "Free text becomes a child's label",
    problem: 'refused child',
    register: (on) =>
      on.generate(Gadget, 'part', ({ name, spec: { owner = '' } }) => ({
        children: [ConfigMap.manifest({ metadata: { name: childName(name, 'part'), labels: { owner } } })],
      })),
  },
}
