import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ConfigMap } from 'keelson/kinds'
import { callHandler, testOperator } from 'keelson/testing'
import operator, { Site } from './operator.ts'

await test('a new title is announced', async () => {
  const { events } = await callHandler(
    operator,
    'rename',
    { spec: { title: 'New' } },
    { before: { spec: { title: 'Old' } } },
  )
  assert.equal(events[0]?.message, 'From Old to New.')
})

await test('a Site gets its page, and gets it back', async () => {
  await using cluster = await testOperator(operator)
  const pages = cluster.client.resource(ConfigMap)
  const metadata = { name: 'shop', namespace: 'default' }

  await cluster.client.resource(Site).create({ metadata, spec: { title: 'Hello' } })
  await cluster.settled()
  await pages.delete({ metadata })
  await cluster.settled()

  assert.deepEqual((await pages.get({ metadata })).data, { 'index.md': '# Hello' })
})
