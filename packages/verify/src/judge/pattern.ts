// Compares a value with samples of what it should be. Whatever differs between the samples is masked. No I/O.

import { isEqual } from '@keelson/diff'
import { isJsonObject } from '@keelson/patch'
import type { Difference } from '../types.ts'

type Path = Difference['path']

export interface Mismatch extends Difference {
  readonly problem: 'missing' | 'extra' | 'duplicated' | 'different'
}

type Members = Readonly<Record<string, unknown>>

const areObjects = (values: readonly unknown[]): values is readonly Members[] => values.every(isJsonObject)
const areLists = (values: readonly unknown[]): values is readonly (readonly unknown[])[] => values.every(Array.isArray)
const agree = (values: readonly unknown[]): boolean => values.every((value) => isEqual(value, values[0]))
const sharedKeysOf = (samples: readonly Members[]): string[] =>
  Object.keys(samples[0] ?? {}).filter((key) => samples.every((sample) => Object.hasOwn(sample, key)))

export function mismatchesOf(samples: readonly unknown[], actual: unknown, path: Path = []): Mismatch[] {
  const [expected] = samples
  if (areObjects(samples) && isJsonObject(actual)) return inMembers(samples, actual, path)
  if (areLists(samples) && Array.isArray(actual)) return inItems(samples, actual, path)
  const types = new Set(samples.map((sample) => typeof sample))
  const fits = agree(samples) ? isEqual(expected, actual) : types.size > 1 || types.has(typeof actual)
  return fits ? [] : [{ problem: 'different', path, expected, actual }]
}

/** A key that some sample lacks, such as a generated name, is masked. Such members are counted and compared as a group. */
function inMembers(samples: readonly Members[], actual: Members, path: Path): Mismatch[] {
  const shared = sharedKeysOf(samples)
  const others = (members: Members): [string, unknown][] =>
    Object.entries(members).filter(([key]) => !shared.includes(key))
  const found = shared.flatMap((key): Mismatch[] => {
    const values = samples.map((sample) => sample[key])
    return Object.hasOwn(actual, key)
      ? mismatchesOf(values, actual[key], [...path, key])
      : [{ problem: 'missing', path: [...path, key], expected: values[0] }]
  })
  const [varying, own] = [samples.map(others), others(actual)]
  const count = varying[0]?.length ?? 0
  if (!agree(varying.map(({ length }) => length))) return found
  if (count === 0)
    return [
      ...found,
      ...own.map(([key, value]): Mismatch => ({ problem: 'extra', path: [...path, key], actual: value })),
    ]
  if (own.length !== count) {
    const keysOf = (entries: readonly [string, unknown][] = []): string[] => entries.map(([key]) => key)
    return [
      ...found,
      {
        problem: own.length > count ? 'duplicated' : 'missing',
        path,
        expected: keysOf(varying[0]),
        actual: keysOf(own),
      },
    ]
  }
  const pooled = varying.flat().map(([, value]) => value)
  return [...found, ...own.flatMap(([key, value]) => mismatchesOf(pooled, value, [...path, key]))]
}

/** The order of a list does not count, because a retry can change the order in which things happen. */
function inItems(samples: readonly (readonly unknown[])[], actual: readonly unknown[], path: Path): Mismatch[] {
  const [expected = []] = samples
  if (!agree(samples.map(({ length }) => length))) return []
  const columns = expected.map((_, index) => samples.map((sample) => sample[index]))
  const fitting = (item: unknown, among: readonly unknown[][]): number =>
    among.findIndex((column) => mismatchesOf(column, item).length === 0)
  if (actual.length !== expected.length) {
    const isRepeat = actual.length > expected.length && actual.every((item) => fitting(item, columns) >= 0)
    return [
      {
        problem: isRepeat ? 'duplicated' : actual.length > expected.length ? 'extra' : 'missing',
        path,
        expected,
        actual,
      },
    ]
  }
  const inOrder = columns.flatMap((column, index) => mismatchesOf(column, actual[index], [...path, index]))
  if (inOrder.length === 0) return []
  // A masked item fits anything, so it must be matched last.
  const left = columns.toSorted((one, other) => Number(agree(other)) - Number(agree(one)))
  return actual.every((item) => fitting(item, left) >= 0 && left.splice(fitting(item, left), 1)) ? [] : inOrder
}

export function maskedIn(samples: readonly unknown[], path: Path = []): Path[] {
  if (agree(samples)) return []
  if (areLists(samples) && agree(samples.map(({ length }) => length)))
    return (samples[0] ?? []).flatMap((_, index) =>
      maskedIn(
        samples.map((sample) => sample[index]),
        [...path, index],
      ),
    )
  if (!areObjects(samples)) return [path]
  const shared = sharedKeysOf(samples)
  const within = shared.flatMap((key) =>
    maskedIn(
      samples.map((sample) => sample[key]),
      [...path, key],
    ),
  )
  return samples.every((sample) => Object.keys(sample).length === shared.length) ? within : [[...path, '*'], ...within]
}
