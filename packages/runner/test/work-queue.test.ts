import { manualClock } from 'test-support'
import { expect, test } from 'vitest'
import { createWorkQueue } from '../src/queue/work-queue.ts'

function setup(concurrency) {
  const clock = manualClock()
  const [started, idle, running] = [[], [], new Map()]
  const run = (item) => new Promise((resolve) => (started.push(item), running.set(item, resolve)))
  const refused = new Set()
  const rest = {
    accepts: (item) => !refused.has(item),
    queueOf: (name) => ({ name }),
    namespaceOf: (item) => item.split('/').at(-2),
    onIdle: (item) => idle.push(item),
  }
  const queue = createWorkQueue({ clock, concurrency, run, ...rest })
  const enqueue = (items, priority) => (items.forEach((item) => queue.enqueue(item, priority)), clock.advance(0))
  const finish = (item, requeueAt) => (running.get(item)(requeueAt), clock.advance(0).then(() => clock.advance(0)))
  return { clock, queue, started, idle, enqueue, finish, refused }
}

test('requests during a run collapse into one more run, after it', async () => {
  const { started, idle, enqueue, finish } = setup(4)
  await enqueue(['a', 'a'])
  await enqueue(['a', 'a', 'a'])
  expect(started).toEqual(['a'])
  await finish('a')
  await finish('a')
  expect([started, idle]).toEqual([['a', 'a'], ['a']])
})

test('an item that waits for a deadline holds no worker, and a request replaces the deadline', async () => {
  const { clock, started, enqueue, finish } = setup(1)
  await enqueue(['a', 'b'])
  await finish('a', 100)
  await finish('b', 500)
  await clock.advance(99)
  expect(started).toEqual(['a', 'b'])
  await clock.advance(1)
  await finish('a')
  await enqueue(['b'])
  expect([started, clock.pending]).toEqual([['a', 'b', 'a', 'b'], 0])
})

test('fresh work overtakes the backlog without starving it', async () => {
  const { started, enqueue, finish } = setup(1)
  await enqueue(['old1', 'old2', 'old3'], 'backlog')
  await enqueue(['n1', 'n2', 'n3', 'n4', 'n5'])
  while (started.length < 8) await finish(started.at(-1))
  expect(started).toEqual(['old1', 'n1', 'n2', 'n3', 'old2', 'n4', 'n5', 'old3'])
})

test('slow fresh work leaves the backlog a quarter of the time', async () => {
  const { clock, started, enqueue, finish } = setup(1)
  await enqueue(['slow', 'next'])
  await enqueue(['b1', 'b2', 'b3', 'b4', 'b5', 'b6'], 'backlog')
  while (started.at(-1) !== 'next') {
    await clock.advance(started.at(-1) === 'slow' ? 120 : 10)
    await finish(started.at(-1))
  }
  expect(started).toEqual(['slow', 'b1', 'b2', 'b3', 'b4', 'next'])
})

test('withdrawing waits for running work, starts none and leaves no timer, while other items go on', async () => {
  const { clock, queue, started, enqueue, finish, refused } = setup(1)
  await enqueue(['waiting', 'running', 'queued', 'other'])
  await finish('waiting', 100)
  let isOver = false
  const items = ['waiting', 'running', 'queued']
  void Promise.all(items.map(async (item) => (refused.add(item), queue.withdraw(item)))).then(() => (isOver = true))
  await enqueue(items)
  expect(isOver).toBe(false)
  await finish('running', 100)
  expect([isOver, started, clock.pending]).toEqual([true, ['waiting', 'running', 'other'], 0])
})

test('a queued item has waited since its first enqueue-up, even if it has moved up from the backlog', async () => {
  const { clock, queue, enqueue } = setup(1)
  await enqueue(['running', 'queued'], 'backlog')
  await clock.advance(30)
  await enqueue(['queued'])
  await clock.advance(10)
  expect(queue.runs()).toEqual([
    { name: 'queued', isRunning: false, ms: 40 },
    { name: 'running', isRunning: true, ms: 40 },
  ])
})

test('fresh work goes before the items whose deadline has come', async () => {
  const { clock, started, enqueue, finish } = setup(1)
  await enqueue(['a', 'b', 'c'])
  for (const item of ['a', 'b', 'c']) await finish(item, 100)
  await clock.advance(100)
  await enqueue(['new'])
  await finish('a')
  expect(started.slice(3)).toEqual(['a', 'new'])
})

test('namespaces take turns', async () => {
  const { started, enqueue, finish } = setup(1)
  await enqueue(['x/1', 'x/2', 'x/3', 'y/1', 'y/2', 'z/1'])
  for (let count = 0; count < 5; count++) await finish(started.at(-1))
  expect(started).toEqual(['x/1', 'y/1', 'z/1', 'x/2', 'y/2', 'x/3'])
})
