import { createOperator } from 'keelson'
import { installCrd, recordingLogger, testCluster, uniqueName } from 'test-support'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createOnce, follow, lookUp, readAndWrite } from '../src/client.ts'
import { register as teardown, Volume } from '../src/delete.ts'
import greeter, { Greeting } from '../src/greeter.ts'
import { Database, databaseOperator } from '../src/steps.ts'

async function running(operator, resource) {
  const { admin, plane, namespace } = await testCluster()
  const logger = recordingLogger()
  await installCrd(admin, resource.crd())
  onTestFinished(() => operator.stop())
  await operator.start({ kubeconfig: plane.kubeconfig, namespaces: [namespace], logging: { logger } })
  return { api: admin.resource(resource), metadata: { name: 'one', namespace }, logger }
}

test('the greeter greets, greets again and parts', async () => {
  const { api, metadata, logger } = await running(greeter, Greeting)
  const greeting = await api.create({ metadata, spec: { to: 'A' } })
  await api.waitFor(greeting, (body) => body.status?.text === 'Hello, A')
  await api.patch(greeting, { spec: { to: 'B' } })
  await api.waitFor(greeting, (body) => body.status.text === 'Goodbye, A. Hello, B')
  await api.delete(greeting)
  await api.waitFor(greeting, (body) => !body)
  expect(logger.lines.join()).toContain('Goodbye, B')
})

test('a database gets one server though its migration fails once, grows, and does not shrink', async () => {
  const cloud = {
    createServer: vi.fn().mockResolvedValue('db-1'),
    migrate: vi.fn().mockRejectedValueOnce(new Error('starting')),
    resize: vi.fn(),
  }
  const { api, metadata, logger } = await running(databaseOperator(cloud), Database)
  const database = await api.create({ metadata, spec: { sizeGb: 10 } })
  await api.waitFor(database, (body) => body.status?.host === 'db-1')
  await api.patch(database, { spec: { sizeGb: 20 } })
  await expect.poll(() => cloud.resize.mock.calls).toEqual([['one', 20]])
  await api.patch(database, { spec: { sizeGb: 15 } })
  await expect.poll(() => logger.at('error').join()).toContain('cannot shrink')
  expect([cloud.createServer.mock.calls.length, cloud.migrate.mock.calls]).toEqual([1, [['db-1'], ['db-1']]])
})

test.each([
  ['Delete', 1],
  ['Retain', 0],
])(
  'a volume is backed up once, and a policy that is %s by the end of that decides on its drop',
  async (policy, drops) => {
    const operator = createOperator({ name: 'volumes.example.com' })
    const disks = { backUp: vi.fn(() => api.patch(volume, { spec: { policy } }).then(() => {})), drop: vi.fn() }
    teardown(operator, disks)
    const { api, metadata } = await running(operator, Volume)
    const volume = await api.create({ metadata, spec: { policy: 'Delete' } })
    await api.waitFor(volume, (body) => body.metadata.finalizers)
    await api.delete(volume)
    await api.waitFor(volume, (body) => !body)
    expect([disks.backUp.mock.calls.length, disks.drop.mock.calls.length]).toEqual([1, drops])
  },
)

test('the client examples do what their page says', async () => {
  const { admin } = await testCluster()
  const namespace = uniqueName()
  await createOnce(admin, namespace)
  await createOnce(admin, namespace)
  expect(await readAndWrite(admin, namespace)).toMatchObject({
    data: { visits: '1' },
    metadata: { labels: { app: 'shop' } },
  })
  expect(await lookUp(admin, namespace)).toEqual(['settings'])
  const controller = new AbortController()
  await follow(admin, namespace, controller.signal, (line) => controller.abort(line))
  expect(controller.signal.reason).toBe('ADDED settings')
})
