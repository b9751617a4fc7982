import { getEventListeners } from 'node:events'
import { expect, test, vi } from 'vitest'
import { onAbort } from '../src/index.ts'

test('each registration is told once and in order, unless it has been ended, even by an earlier listener', () => {
  const controller = new AbortController()
  const told = []
  const listen = (name, then = () => {}) => onAbort(controller.signal, (reason) => (told.push(name + reason), then()))
  listen('first', () => stopThird())
  const stopSecond = listen('second')
  const stopThird = listen('third')
  listen('fourth')
  stopSecond()
  stopSecond()
  controller.abort('!')
  expect(told).toEqual(['first!', 'fourth!'])
})

test('a signal keeps no listener once all registrations have ended, and takes new ones afterwards', () => {
  const controller = new AbortController()
  const callback = vi.fn()
  const stops = [onAbort(controller.signal, callback), onAbort(controller.signal, callback)]
  for (const stop of stops) stop()
  expect(getEventListeners(controller.signal, 'abort')).toEqual([])
  onAbort(controller.signal, callback)
  stops[0]()
  controller.abort('why')
  expect(callback.mock.calls).toEqual([['why']])
})
