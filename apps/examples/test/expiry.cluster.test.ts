import { testOperator } from 'keelson/testing'
import { testCluster } from 'test-support'
import { expect, test } from 'vitest'
import operator, { Preview } from '../src/expiry.ts'

test('a Preview expires by its own age and its present ttl, across a restart under the generated roles', async () => {
  const { plane, namespace } = await testCluster()
  await using cluster = await testOperator(operator, { plane, namespaces: [namespace], rbac: true })
  const previews = cluster.client.resource(Preview)
  const create = (name, ttl) => previews.create({ metadata: { name, namespace }, spec: { ttl } })
  const after = async (duration) => {
    await cluster.advance(duration)
    return (await previews.list({ namespace })).items.map(({ metadata }) => metadata.name)
  }

  await Promise.all([create('brief', '1h'), create('extended', '1h')])
  await previews.patch('extended', { spec: { ttl: '3h' } }, { namespace })
  expect(await after('61m')).toEqual(['extended'])
  await create('late', '1h')
  await cluster.restart()
  await expect(create('endless', '8d')).rejects.toThrow('7 days at most')
  expect(await after('59m')).toEqual(['extended', 'late'])
  expect(await after('2m')).toEqual(['extended'])
  expect(await after('1h')).toEqual([])
})
