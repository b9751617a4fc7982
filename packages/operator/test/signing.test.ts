import { stateSigner } from '@keelson/progress'
import * as fc from 'fast-check'
import { FUZZ } from 'test-support'
import { expect, test } from 'vitest'
import { signerOf } from '../src/signing.ts'

const [ONE, TWO] = ['the-first-signing-key', 'the-second-signing-key']
const KIND = { group: 'example.com', kind: 'Widget' }
const TEXT = '{"v":1,"object":{"apiVersion":"example.com/v1","name":"w","uid":"u"},"created":true}'
const signerWith = (keys, operator = 'a.example.com', kind = KIND) => stateSigner(signerOf({ keys }), operator, kind)

test('the signature of a state stays the same in every release', () => {
  expect(signerWith(ONE).sign(TEXT)).toMatchInlineSnapshot(
    `"{"v":1,"object":{"apiVersion":"example.com/v1","name":"w","uid":"u"},"created":true,"signature":"WPLkZcKx.-wKdnEhq4IhmqaJK-zfeI0FDOR2Y-5EbXuQOcw4xNes"}"`,
  )
})

test.each([[`${ONE}\n`], [`\uFEFF${ONE}\r\n${TWO}\r\n`], [` ${ONE}, ${TWO},`], [[undefined, '', ONE, TWO]]])(
  'the keys %j sign as the clean first key does',
  (keys) => expect(signerWith(keys).sign(TEXT)).toBe(signerWith([ONE]).sign(TEXT)),
)

test('a key that is too short is refused without being quoted', () => {
  expect(() => signerOf({ keys: [ONE, 'hunter2'] })).toThrow(/^Key 2 (?!.*hunter2).*openssl/)
})

test('a signature holds under any of the keys, and only for its operator and its kind', () => {
  const signed = signerWith(ONE).sign(TEXT)
  const others = [
    signerWith(TWO),
    signerWith(ONE, 'b.example.com'),
    signerWith(ONE, undefined, { ...KIND, kind: 'Gadget' }),
  ]
  expect([signerWith([ONE, TWO]), signerWith([TWO, ONE]), ...others].map((signer) => signer.check(signed))).toEqual([
    'current',
    'older',
    'invalid',
    'invalid',
    'invalid',
  ])
})

test('no edit of a signed state passes', async () => {
  const signer = signerWith(ONE)
  const signed = signer.sign(TEXT)
  const edited = fc
    .tuple(fc.nat(signed.length), fc.nat(3), fc.string({ maxLength: 3 }))
    .map(([at, cut, put]) => signed.slice(0, at) + put + signed.slice(at + cut))
    .filter((text) => text !== signed)
  await fc.assert(
    fc.property(edited, (text) => {
      expect(signer.check(text)).toMatch(/invalid|unsigned/)
    }),
    FUZZ,
  )
})
