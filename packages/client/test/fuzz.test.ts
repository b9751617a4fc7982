import * as fc from 'fast-check'
import { FUZZ, outcomeOf, textsOf } from 'test-support'
import { expect, test } from 'vitest'
import { ConnectionError } from '../src/connection-error.ts'
import { decode, splitLines } from '../src/transport/framing.ts'

const LIMIT = 12

function read(chunks) {
  const values = []
  const splitter = splitLines(LIMIT, (line) => values.push(decode(line)))
  const { refusal } = outcomeOf(() => {
    for (const chunk of chunks) splitter.push(chunk)
    splitter.end()
  }, ConnectionError)
  return { values, refusal }
}

test('any bytes give the same events and the same refusal, wherever they are cut', async () => {
  const texts = textsOf('{}\n', '"é😀"\n', '9007199254740993\n', '\n', '\r\n', '{', '"', ' ').map((text) =>
    Buffer.from(text),
  )
  const streams = fc.oneof(
    texts,
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  )
  const property = fc.property(streams, fc.array(fc.nat(60)), (bytes, cuts) => {
    const ends = [...cuts.toSorted((a, b) => a - b), Infinity]
    expect(read(ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end)))).toEqual(read([bytes]))
  })
  await fc.assert(property, FUZZ)
})
