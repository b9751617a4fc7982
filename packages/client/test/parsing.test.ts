import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitLines } from '../src/transport/framing.ts'
import { proxyFromEnv } from '../src/transport/proxy.ts'
import { warningsIn } from '../src/transport/warnings.ts'

function linesOf(chunks, limit) {
  const lines = []
  const splitter = splitLines(limit, (line) => lines.push(line))
  for (const chunk of chunks) splitter.push(chunk)
  splitter.end()
  return lines
}

test('lines come out the same wherever the chunks are cut', async () => {
  const lines = fc.array(fc.string({ unit: 'grapheme' }).map((text) => JSON.stringify(text)))
  const property = fc.property(lines, fc.array(fc.nat(200)), (sent, cuts) => {
    const bytes = Buffer.from(sent.map((line) => `${line}\n`).join(''))
    const ends = [...cuts.toSorted((a, b) => a - b), Infinity]
    const chunks = ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end))
    expect(linesOf(chunks, 10_000)).toEqual(sent)
  })
  await fc.assert(property, { seed: 4, numRuns: 500 })
})

test('a line that never ends is refused at the limit, and one that is cut off is an error', () => {
  function* endless() {
    for (;;) yield Buffer.from('x')
  }
  expect(() => linesOf(endless(), 100)).toThrow('larger than 100 bytes')
  expect(() => linesOf([Buffer.from('{}\n{')], 100)).toThrow('middle of an event')
})

test.each([
  ['https://api.example.com', '', true],
  ['https://127.0.0.1:6443', '', false],
  ['https://[::1]:6443', '', false],
  ['https://api.example.com', 'other.com, .example.com', false],
  ['https://api.notexample.com', 'example.com', true],
  ['https://api.example.com:6443', 'api.example.com:443', true],
  ['https://192.0.2.9', '192.0.2.0/24', false],
  ['https://192.0.2.9', '198.51.100.0/24,bad/99', true],
  ['https://api.example.com', '*', false],
])('%s with NO_PROXY=%s goes through the proxy: %s', (server, NO_PROXY, isProxied) => {
  expect(proxyFromEnv(server, { HTTPS_PROXY: 'proxy.example:3128', NO_PROXY })).toBe(
    isProxied ? 'http://proxy.example:3128' : undefined,
  )
})

test('warnings are read from repeated and from joined headers', () => {
  expect(warningsIn(['299 - "a \\"b\\", c", 299 - "d"', '299 - "e"'])).toEqual(['a "b", c', 'd', 'e'])
})
