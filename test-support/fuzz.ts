import * as fc from 'fast-check'

/** Set `KEELSON_FUZZ=100000` to run the fuzzers for longer, and `KEELSON_SEED` to generate different input. */
export const FUZZ = { seed: Number(process.env.KEELSON_SEED ?? 1), numRuns: Number(process.env.KEELSON_FUZZ ?? 1000) }

const ODD = [undefined, null, true, 0, -1, 1.5, 1e308, '', 'x', '__proto__', [], [null], {}, { constructor: 1 }]

/** Generates strings mostly from these pieces. Such strings get much further into a parser than random strings do. */
export const textsOf = (...pieces) =>
  fc
    .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ maxLength: 2 })))
    .map((parts) => parts.join(''))

function pathsIn(value, path = []) {
  const members = typeof value === 'object' && value !== null ? Object.entries(value) : []
  return [path, ...members.flatMap(([key, member]) => pathsIn(member, [...path, key]))]
}

function withValueAt(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement
  if (typeof value !== 'object' || value === null) return value
  const member = withValueAt(value[key], rest, replacement)
  return Array.isArray(value) ? Object.assign([...value], { [key]: member }) : { ...value, [key]: member }
}

/** Generates copies of a valid JSON document in which up to three parts are replaced or removed. */
export function damaged(sound) {
  const edit = fc.tuple(
    fc.constantFrom(...pathsIn(sound)),
    fc.oneof(fc.constantFrom(...ODD), fc.jsonValue({ maxDepth: 2 })),
  )
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((value, [path, replacement]) => withValueAt(value, path, replacement), sound))
    .map((value) => JSON.parse(JSON.stringify(value ?? null)))
}

/**
 * Returns the parser's result, or the message of the `Refusal` that it throws. Any other error is a bug, and is
 * rethrown.
 */
export function outcomeOf(parse, Refusal) {
  try {
    return { value: parse() }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return { refusal: error.message }
  }
}
