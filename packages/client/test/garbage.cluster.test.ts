import { runToEnd, testCluster } from 'test-support'
import { expect, test } from 'vitest'

const [REQUESTS, BYTES] = [2000, 20_000]

test('a response that has been read is not kept until the next full garbage collection', async () => {
  const { admin, namespace, plane } = await testCluster()
  await admin.resource('v1/configmaps').create({ metadata: { name: 'c', namespace }, data: { a: 'x'.repeat(BYTES) } })
  const program = `
    import { getHeapSpaceStatistics } from 'node:v8'
    import { createClient } from '${new URL('../dist/index.js', import.meta.url).href}'
    const client = await createClient()
    const maps = client.resource('v1/configmaps')
    async function read(times) {
      for (let count = 0; count < times; count++) await maps.get('c', { namespace: '${namespace}' })
    }
    const promoted = () => getHeapSpaceStatistics().find(({ space_name }) => space_name === 'old_space').space_used_size
    await Promise.all([read(1), read(1)])
    // What is alive at a full collection is promoted, as the client's own structures are in a long run.
    const reading = Promise.all([read(${REQUESTS / 2}), read(${REQUESTS / 2})])
    gc()
    const before = promoted()
    await reading
    console.log(promoted() - before)
    await client.close()`
  // These flags fix the size of the young generation, and leave so much room that no other full collection runs.
  const flags = ['--expose-gc', '--min-semi-space-size=4', '--max-semi-space-size=4', '--initial-old-space-size=500']
  const { code, stdout } = await runToEnd(
    process.execPath,
    [...flags, '--no-incremental-marking', '--input-type=module', '--eval', program],
    { env: { KUBECONFIG: plane.kubeconfig } },
  )
  expect(code).toBe(0)
  expect(Number.parseInt(stdout)).toBeLessThan((REQUESTS * BYTES) / 16)
})
