// Makes objects of the operator's own kinds, and keeps those that the API server accepts.

import { ApiError, ConfigError } from '@keelson/contracts'
import { isEqual } from '@keelson/diff'
import type { Json } from '@keelson/patch'
import * as fc from 'fast-check'
import type { OwnKind } from '../process/protocol.ts'
import type { Given } from '../scenario.ts'
import type { Bench } from '../supervised.ts'
import { anyOf, plainOf } from './specs.ts'

const NAMES = ['sample', 'a', '1.b-c', 'n'.repeat(63), 'n'.repeat(253)]

const EDGES = ['least', 'most'] as const

function objectOf({ operator }: Bench, { apiVersion, kind, isNamespaced }: OwnKind, name: string, spec: Json): Given {
  return { apiVersion, kind, metadata: { name, ...(isNamespaced && { namespace: operator.namespace }) }, spec }
}

/** If the server refuses them all, this returns why it refused the first. */
async function firstAccepted({ sandbox }: Bench, candidates: readonly Given[]): Promise<Given | string> {
  let refusal: string | undefined
  for (const candidate of candidates) {
    try {
      await sandbox.apply(candidate, { dryRun: true })
      return candidate
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      refusal ??= error.message
    }
  }
  return refusal ?? ''
}

function ownKindsOf({ operator }: Bench, advice: string): readonly OwnKind[] {
  if (operator.kinds.length > 0) return operator.kinds
  throw new ConfigError(
    `The operator handles no kind from defineResource, so there is no schema to make objects from. ${advice}`,
  )
}

/** Creates one object of each kind with only its required fields, and edits it to have all of them, with other values. */
export async function scenarioFromSchemas(bench: Bench): Promise<Given[]> {
  const manifests: Given[] = []
  for (const kind of ownKindsOf(bench, 'Pass a scenario with --scenario.')) {
    const { schema = {} } = kind
    const random = await fc.sample(anyOf(schema), { seed: 0, numRuns: 60 })
    const objects = (specs: readonly Json[]): Given[] => specs.map((spec) => objectOf(bench, kind, 'sample', spec))
    const created = await firstAccepted(
      bench,
      objects([await plainOf(schema, 0, 0), await plainOf(schema, 0, 2), ...random.slice(0, 30)]),
    )
    if (typeof created === 'string')
      throw new ConfigError(
        `The API server refuses every ${kind.kind} that was made from its schema. Pass a scenario with --scenario. ${created}`,
      )
    const edits = [await plainOf(schema, 1, 2), await plainOf(schema, 1, 0), ...random.slice(30)].filter(
      (spec) => !isEqual(spec, created.spec),
    )
    const edited = await firstAccepted(bench, objects(edits))
    manifests.push(created, ...(typeof edited === 'string' ? [] : [edited]))
  }
  return manifests
}

/** Returns a random object and an edit of it, or less if the server accepts none. They depend only on `seed` and `index`. */
export async function randomObjects(bench: Bench, seed: number, index: number): Promise<Given[]> {
  const kinds = ownKindsOf(bench, 'Leave out --fuzz.')
  const kind = kinds[index % kinds.length] as OwnKind
  const { schema = {} } = kind
  const draw = <Value>(values: fc.Arbitrary<Value>, salt: number): Promise<Value[]> =>
    fc.sample(values, { seed: Math.imul(seed, 7919) + 4 * index + salt, numRuns: 20 })
  // The first objects of a kind go from only the required fields to every field at its least, and then at its most.
  const edge = EDGES[Math.floor(index / kinds.length)]
  const [name = 'sample'] = edge ? NAMES.slice(edge === 'least' ? 0 : -1) : await draw(fc.constantFrom(...NAMES), 0)
  const specs = [...(edge ? [await plainOf(schema, 0, 0)] : []), ...(await draw(anyOf(schema), 1))]
  const named = (one: string): Given[] => specs.map((spec) => objectOf(bench, kind, one, spec))
  const created = await firstAccepted(bench, [...named(name), ...named('sample')])
  if (typeof created === 'string') return []
  const edits = [...(edge ? await draw(anyOf(schema, edge), 2) : []), ...(await draw(anyOf(schema), 3))]
  const edited = await firstAccepted(
    bench,
    edits.map((spec) => ({ ...created, spec })),
  )
  return typeof edited === 'string' ? [created] : [created, edited]
}
