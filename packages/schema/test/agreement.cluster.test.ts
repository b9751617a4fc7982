// Makes schemas and values at random, and compares each schema's verdict with that of the API server.

import { compileFunction } from 'node:vm'
import { toStandardJsonSchema } from '@valibot/to-json-schema'
import * as fc from 'fast-check'
import { FUZZ, installCrd, testCluster, uniqueName } from 'test-support'
import * as v from 'valibot'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { defineResource } from '../src/index.ts'

const NUMBERS = [-3, -2.5, -2, -1, -0.5, 0, 0.3, 0.5, 1, 2, 2.5, 3, 6, 1e9, 2 ** 40 + 1]
const TEXTS = [
  ['', 'a', 'ab', 'abc', 'ABC', ' a ', 'a\nb', 'a\rb', '\u00A0', 'é', '😀', '😀😀', 'a@b', '[:', '1', 'a/b'],
  [
    'https://a.example/p#part',
    'https://a.example/a b',
    'mailto:a@b.example',
    'a.b@c.example',
    "o'x+y@c.example",
    'a.example',
    'a-.example',
    'a.example.',
  ],
  [
    '2026-02-28',
    '2026-02-30',
    '2026-01-01T00:00:00Z',
    '2026-01-01T00:00Z',
    '2026-01-01T00:00:00',
    '2026-01-01T00:00:00+0100',
    '2026-01-01 00:00:00Z',
    'P1D',
    'PT1.5S',
  ],
  [
    '10.0.0.1',
    '010.0.0.1',
    '::1',
    '::ffff:1.2.3.4',
    'fe80::1%eth0',
    '10.0.0.0/8',
    'aa:bb:cc:dd:ee:ff',
    'YQ==',
    '123e4567-e89b-12d3-a456-426614174000',
  ],
].flat()
const PATTERNS = [
  /^a/,
  /^.$/,
  /^..$/,
  /^.{2,}$/,
  /^.+@.+$/,
  /^\S+$/,
  /^\s*$/,
  /^[^a]+$/,
  /^[\s\d]+$/,
  /^[^\S]$/,
  /^[[:]+$/,
  /^a[^]b$/,
  /^\u00E9$/,
  /^(?<x>a)\/b$/,
  /^(a{1,40}){1,40}$/,
  /\bab\b/,
]
const FORMATS = {
  zod: [
    ...['url', 'httpUrl', 'email', 'uuid', 'hostname', 'ipv4', 'ipv6', 'cidrv4', 'mac', 'base64', 'emoji'].map(
      (name) => `z.${name}()`,
    ),
    ...['date()', 'datetime()', 'datetime({ offset: true })', 'datetime({ local: true })', 'duration()'].map(
      (call) => `z.iso.${call}`,
    ),
  ],
  valibot: ['url', 'email', 'uuid', 'ipv4', 'ipv6', 'isoDate', 'isoTimestamp', 'isoDateTime', 'base64'].map(
    (name) => `v.pipe(v.string(), v.${name}())`,
  ),
}

// A shape is the source code of a schema, so that a failure can be read, with values that come close to fitting it.
const [number, small] = [fc.constantFrom(...NUMBERS), fc.nat(3)]
const call = (names, argument = fc.constant('')) =>
  fc.tuple(fc.constantFrom(...names), argument).map(([name, value]) => `${name}(${value})`)

function shapesOf(library) {
  const isZod = library === 'zod'
  const l = library[0]
  const checked = (base, checks) =>
    isZod ? [base, ...checks].join('.') : `v.pipe(${[base, ...checks.map((check) => `v.${check}`)].join(', ')})`
  const wrapped = (name, code, ...more) =>
    isZod ? `${code}.${name}(${more.join()})` : `v.${name}(${[code, ...more].join(', ')})`
  const leaf = (bases, checks, values) =>
    fc
      .tuple(fc.constantFrom(...bases), fc.array(fc.oneof(...checks), { maxLength: 2 }))
      .map(([base, chosen]) => ({ code: checked(base, chosen), values }))
  const scalar = fc.oneof(
    leaf(
      isZod
        ? ['z.number()', 'z.int()', 'z.int32()', 'z.float32()', 'z.float64()', 'z.coerce.number()']
        : ['v.number()', 'v.number(), v.integer()'],
      [
        call(isZod ? ['gt', 'gte', 'lt', 'lte'] : ['gtValue', 'minValue', 'ltValue', 'maxValue'], number),
        call(['multipleOf'], fc.constantFrom(0.1, 0.5, 1.5, 2, 3)),
      ],
      NUMBERS,
    ),
    leaf(
      [`${l}.string()`],
      [
        call(isZod ? ['min', 'max', 'length'] : ['minLength', 'maxLength', 'length'], small),
        call(['regex'], fc.constantFrom(...PATTERNS, ...(isZod ? [/^.$/u, /^\p{L}+$/u] : []))),
        call(['startsWith', 'endsWith', 'includes'], fc.constantFrom("'a'", "'.'", "'é'")),
        call(['trim', 'toLowerCase']),
      ],
      TEXTS.slice(0, 16),
    ),
    fc.constantFrom(...FORMATS[library]).map((code) => ({ code, values: TEXTS })),
    fc.constantFrom(
      { code: `${l}.boolean()`, values: [true, false] },
      { code: `${l}.unknown()`, values: [{ a: null }, [null], 1] },
      { code: `${l}.${isZod ? 'enum' : 'picklist'}(['a', 'b'])`, values: ['a', 'c'] },
      { code: `${l}.literal(2)`, values: [2, 3] },
    ),
  )
  const some = (values) => [values[0], values.at(-1), values[values.length >> 1]]
  const object = (kind, a, b) => ({
    code: `${l}.${kind}({ a: ${a.code}, b: ${b.code} })`,
    values: [
      {},
      ...a.values.flatMap((one) => [{ a: one }, { a: one, b: b.values[0] }]),
      ...b.values.map((one) => ({ a: a.values[0], b: one, c: 1 })),
    ],
  })
  return fc.letrec((tie) => ({
    shape: fc.oneof(
      { maxDepth: 3 },
      { weight: 6, arbitrary: scalar },
      fc
        .tuple(fc.constantFrom('optional', 'nullable', 'nullish'), tie('shape'))
        .map(([name, { code, values }]) => ({ code: wrapped(name, code), values: [null, ...values] })),
      fc.tuple(tie('shape'), fc.nat(), fc.boolean()).map(([{ code, values }, at, isFallback]) => {
        const name = isFallback ? (isZod ? 'catch' : 'fallback') : isZod ? 'default' : 'optional'
        return { code: wrapped(name, code, JSON.stringify(values[at % values.length])), values }
      }),
      fc
        .tuple(
          tie('shape'),
          fc.array(call(isZod ? ['min', 'max'] : ['minLength', 'maxLength'], small), { maxLength: 1 }),
        )
        .map(([{ code, values }, checks]) => ({
          code: checked(`${l}.array(${code})`, checks),
          values: [[], some(values), ...values.map((one) => [one])],
        })),
      tie('shape').map(({ code, values }) => ({
        code: `${l}.record(${l}.string(), ${code})`,
        values: [{}, ...values.map((one) => ({ k: one }))],
      })),
      fc
        .tuple(fc.constantFrom('object', 'looseObject', 'strictObject'), tie('shape'), tie('shape'))
        .map((parts) => object(...parts)),
      fc
        .tuple(tie('shape'), tie('shape'))
        .map(([a, b]) => ({ code: `${l}.union([${a.code}, ${b.code}])`, values: [...a.values, ...b.values] })),
      fc.tuple(tie('shape'), tie('shape')).map(([a, b]) => {
        const branches = [a, b].map((one, t) =>
          object('object', one, { code: `${l}.literal('t${t}')`, values: [`t${t}`] }),
        )
        return {
          code: `${l}.${isZod ? 'discriminatedUnion' : 'variant'}('b', [${branches.map(({ code }) => code).join(', ')}])`,
          values: branches.flatMap(({ values }) => values),
        }
      }),
    ),
  })).shape
}

function resourceOf(library, codes) {
  // oxlint-disable-next-line no-implied-eval
  const members = Object.fromEntries(
    codes.map((code, at) => [`f${at}`, compileFunction(`return ${code}`, ['z', 'v'])(z, v)]),
  )
  // Each field is optional inside an object of its own, so that one request judges one field.
  const spec =
    library === 'zod'
      ? z.object(Object.fromEntries(Object.entries(members).map(([key, x]) => [key, z.object({ x }).optional()])))
      : toStandardJsonSchema(
          v.object(Object.fromEntries(Object.entries(members).map(([key, x]) => [key, v.optional(v.object({ x }))]))),
        )
  return defineResource({ group: `${uniqueName()}.example.com`, version: 'v1', kind: 'Sample', spec })
}

const distinct = (items) => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()]

test.each(['zod', 'valibot'])(
  'with %s, the server takes all that a schema accepts, and what else it takes is listed',
  { timeout: 600_000 },
  async (library) => {
    const { admin, namespace } = await testCluster()
    const drawn = await fc.sample(shapesOf(library), { seed: FUZZ.seed, numRuns: Math.ceil(FUZZ.numRuns / 4) })
    const shapes = distinct(drawn)
    const faults = []
    const usable = shapes.filter(({ code }) => {
      try {
        return resourceOf(library, [code]).crd()
      } catch (error) {
        if (!error.message.startsWith('Cannot make the CRD of Sample: spec.f0.x'))
          faults.push(`${code}: ${error.message}`)
        return false
      }
    })
    const Sample = resourceOf(
      library,
      usable.map(({ code }) => code),
    )
    const crd = Sample.crd()
    const { errors } = await admin.resource('customresourcedefinitions').validate(crd)
    expect(errors.map((error) => `${usable[/\[f(\d+)]/.exec(error)?.[1]]?.code}: ${error}`)).toEqual([])
    await installCrd(admin, crd)

    const [samples, unchecked, verdicts] = [admin.resource(Sample), Sample.unchecked(), new Set()]
    async function judge(at, x) {
      const spec = { [`f${at}`]: { x } }
      const answer = await samples
        .create({ metadata: { name: 's', namespace }, spec }, { dryRun: true, fieldValidation: 'Ignore' })
        .catch((error) => error)
      const [sent, stored] = [await Sample.parseSpec(spec), answer.spec && (await Sample.parseSpec(answer.spec))]
      const isListed = unchecked.some((line) => line.startsWith(`spec.f${at}.`))
      const fault = (what) =>
        faults.every((other) => !other.startsWith(`${usable[at].code} with`)) &&
        faults.push(`${usable[at].code} with ${JSON.stringify(x)}: ${what}`)
      verdicts.add(`${!sent.problem} ${Boolean(stored)}`)
      if (!sent.problem && !stored) fault(answer.message.replace(/.* is invalid: /, ''))
      else if (stored?.problem && (!isListed || !sent.problem))
        fault(`the server stores ${JSON.stringify(answer.spec)}, but ${stored.problem}`)
    }
    for (const [at, { values }] of usable.entries())
      await Promise.all(distinct([...values.slice(0, 45), undefined, null, 1, '1', {}]).map((x) => judge(at, x)))
    expect(faults.slice(0, 12)).toEqual([])
    expect([usable.length > shapes.length / 2, ...verdicts]).toEqual(
      expect.arrayContaining([true, 'true true', 'false false']),
    )
  },
)
