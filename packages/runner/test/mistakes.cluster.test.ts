// Nothing that a handler writes is dropped without a warning.

import { WIDGETS } from 'test-support'
import { expect, test } from 'vitest'
import { aborted, rig } from './rig.ts'

const STATUS = { status: { count: 1 } }

test.each([
  [
    'an assignment to the patch',
    (on) => on.create(WIDGETS, 'h', ({ patch }) => void (patch.status = {})),
    /Write patch.merge\(\{ status/,
  ],
  [
    'an assignment in an event handler',
    (on) => on.event(WIDGETS, 'h', ({ patch }) => void (patch.spec = {})),
    /Write patch.merge\(\{ spec/,
  ],
  [
    'an edit after the return',
    (on) => on.create(WIDGETS, 'h', ({ patch }) => void setTimeout(() => patch.merge(STATUS), 5)),
    /already ended. Await/,
  ],
  [
    "an edit after a daemon's return",
    (on) => on.daemon(WIDGETS, 'h', ({ patch }) => void setTimeout(() => patch.merge(STATUS), 5)),
    /already ended. Await/,
  ],
  [
    'an edit in a call that times out',
    (on) =>
      on.create(WIDGETS, { id: 'h', timeout: '20ms' }, ({ patch, signal }) => (patch.merge(STATUS), aborted(signal))),
    /patch is dropped, because the call timed out/,
  ],
  [
    "an event handler's answer to its own patch",
    (on) => on.event(WIDGETS, 'h', ({ patch, status }) => patch.merge({ status: { count: (status?.count ?? 0) + 1 } })),
    /patch is dropped, because it answers/,
  ],
  [
    'an edit of an object that has gone meanwhile',
    (on) =>
      on.create(WIDGETS, 'h', async ({ patch, client, body, signal }) => {
        await client.resource(WIDGETS).delete(body)
        await aborted(signal)
        patch.merge(STATUS)
      }),
    /patch is dropped, because the object has gone/,
  ],
  [
    'a status from a reconcile handler',
    (on) => on.reconcile(WIDGETS, 'h', () => STATUS),
    /Register it with operator.on.status/,
  ],
])('%s causes a warning', async (_, register, message) => {
  const { start, create, logger, namespace } = await rig()
  await start(register)
  await create('w')
  await expect
    .poll(() => logger.at('warn').find((line) => message.test(line)))
    .toContain(`object: 'Widget ${namespace}/w', handler: 'h'`)
})
