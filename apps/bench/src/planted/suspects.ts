// Operators that look wrong, and are right.

import { randomUUID } from 'node:crypto'
import { adopt, child, childName, PermanentError, TemporaryError } from 'keelson'
import { ConfigMap, Secret } from 'keelson/kinds'
import { dropServer, Gadget, type Planted, putServer, withServers } from './world.ts'

export const SUSPECTS: Readonly<Record<string, Planted>> = {
  'kept-password': {
    what: 'It declares a new password at each call, with `createOnly`',
    register: (on) =>
      on.generate(Gadget, 'login', ({ name }) => ({
        children: [
          child(
            Secret.manifest({ metadata: { name: childName(name, 'login') }, stringData: { password: randomUUID() } }),
            { createOnly: true },
          ),
        ],
      })),
  },
  keyed: {
    what: "Its server has the step's key for a name, and a time in it",
    register: (on) =>
      on.create(Gadget, 'make', ({ step }) =>
        step('server', ({ key }) =>
          withServers((servers) => (servers[key] ??= { size: 1, since: String(Date.now()) })),
        ),
      ),
  },
  'random-name': {
    what: 'Its ConfigMap has a random name, which a step has stored',
    register: (on) =>
      on.create(Gadget, 'make', async ({ step, client, body, patch }) => {
        const name = await step('name', () => `part-${randomUUID().slice(0, 8)}`)
        await client.resource(ConfigMap).apply(adopt({ metadata: { name } }, body))
        patch.merge({ status: { note: name } })
      }),
  },
  patient: {
    what: 'It fails at first, sleeps for a day, and needs an approval to clean up',
    register(on): void {
      on.create(Gadget, 'make', async ({ name, step, wait }) => {
        await step('server', ({ retry }) => {
          if (retry === 0) throw new TemporaryError('The cloud is busy.', { delay: '1h' })
          putServer(name, 1)
        })
        await wait.sleep('soak', '1d')
      })
      on.delete(Gadget, 'drop', async ({ name, wait }) => (await wait.approval('go'), dropServer(name)))
    },
  },
  chatty: {
    what: 'Its status counts ticks and tells the last edit, and it refuses some specs',
    register(on): void {
      on.timer(Gadget, { id: 'count', interval: '1m' }, ({ status, patch }) =>
        patch.merge({ status: { ticks: (status.ticks ?? 0) + 1 } }),
      )
      on.update(Gadget, { id: 'tell', field: 'spec.size' }, ({ before, after, patch }) => {
        if (after < before) throw new PermanentError('A gadget cannot shrink.')
        patch.merge({ status: { note: `It grew from ${before}.` } })
      })
    },
  },
}
