import { expect, test } from 'vitest'
import { sharingDecoders } from '../src/transport/echoes.ts'

const textOf = (name, resourceVersion = '7') => JSON.stringify({ metadata: { name, resourceVersion } })
const lineOf = (text) => `{"type":"MODIFIED","object":${text}}`

test('a response and its watch event share one object, in either order', () => {
  const { response, event } = sharingDecoders()
  expect(response(`${textOf('a')}\n`)).toBe(event(lineOf(textOf('a'))).object)
  expect(event(lineOf(textOf('b'))).object).toBe(response(textOf('b')))
})

test('another text with the same resourceVersion is parsed for itself', () => {
  const { response, event } = sharingDecoders()
  response(textOf('a'))
  expect(event(lineOf(textOf('b'))).object.metadata.name).toBe('b')
})

test.each([
  `{"type":"ADDED","object":${textOf('a')},"added":{}}`,
  `{"object":${textOf('a')},"type":"ADDED"}`,
  '{"type":"ERROR","object":{"code":410}}',
])('the event %s means what it would without sharing', (line) => {
  expect(sharingDecoders().event(line)).toEqual(JSON.parse(line))
})

test('an object whose second copy never comes is forgotten', () => {
  const { response } = sharingDecoders()
  const first = response(textOf('a'))
  for (let version = 100; version < 200; version++) response(textOf('a', String(version)))
  expect(response(textOf('a'))).not.toBe(first)
})
