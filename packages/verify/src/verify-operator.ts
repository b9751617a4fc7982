import { randomInt } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { checkChoice, checkCount, checkOptions, ConfigError, messageOf } from '@keelson/contracts'
import { filesOf } from '@keelson/operator'
import { crdsIn, manifestsIn } from '@keelson/testing/internal'
import { Campaign } from './campaign.ts'
import { caseOf, FAULT_TYPES } from './faults.ts'
import { merged } from './findings.ts'
import { openBench } from './open-bench.ts'
import { describeStage, type Given, manifestOf, stagesOf } from './scenario.ts'
import type { Bench } from './supervised.ts'
import type { Finding, VerifyOptions, VerifyReport } from './types.ts'

const OPTIONS = [
  'scenario',
  'crds',
  'fuzz',
  'seed',
  'only',
  'bail',
  'env',
  'onProgress',
  'reset',
  'observe',
  'invariants',
]

const isCrd = ({ kind }: Given): boolean => kind === 'CustomResourceDefinition'

/**
 * Looks for the bugs of the operator that a file exports. It runs a scenario on a control plane of its own, first without
 * faults and then once for each fault, and compares the outcomes. It rejects if the scenario cannot run.
 *
 * @example
 * const { findings } = await verifyOperator('operator.ts', { scenario: 'scenario.yaml' })
 * assert.deepEqual(findings, [])
 */
export async function verifyOperator(file: string | URL, options: VerifyOptions = {}): Promise<VerifyReport> {
  const began = performance.now()
  const path = checked(file, options)
  const { scenario, fuzz = 0, seed = randomInt(1_000_000), only, bail, onProgress } = options
  const given = scenario === undefined ? undefined : (await manifestsIn(scenario)).map(manifestOf)
  if (given?.every(isCrd)) throw new ConfigError('The scenario holds no object. Give it at least one manifest.')
  const crds = [...(await crdsIn(options.crds ?? [])), ...(given?.filter(isCrd) ?? [])]

  onProgress?.({ done: 0, total: 0, doing: 'starting a control plane' })
  await using stack = new AsyncDisposableStack()
  const bench = await openBench(stack, path, crds, options.env)
  const { randomObjects, scenarioFromSchemas } = await import('./fuzz/objects.ts')
  const stages = stagesOf(
    given
      ? await placed(
          bench,
          given.filter((one) => !isCrd(one)),
        )
      : await scenarioFromSchemas(bench),
  )
  const campaign = new Campaign(bench, options, stages)
  onProgress?.({ done: 0, total: 0, doing: 'running the scenario without faults' })
  const findings = [await campaign.record()].filter((finding) => finding !== undefined)
  const [unreached, counts] = [[] as string[], { faults: 0, fuzzed: 0 }]

  async function fuzzed(name: string, index: number): Promise<Finding | undefined> {
    const objects = await randomObjects(bench, seed, index)
    if (objects.length === 0) return void unreached.push(name)
    counts.fuzzed++
    return campaign.fuzz(objects, name)
  }
  const faults = (findings.length > 0 ? [] : campaign.faults).map((fault): Case => [
    caseOf(fault),
    async (name): Promise<Finding | undefined> => {
      const result = await campaign.inject(fault)
      if (result === 'unreached') return void unreached.push(name)
      counts.faults++
      return result
    },
  ])
  const all = [
    ...Array.from({ length: fuzz }, (_, index): Case => [`fuzz:${index + 1}`, (name) => fuzzed(name, index)]),
    ...faults,
  ]
  const cases = all.filter(([name]) => only === undefined || `${name}:`.startsWith(`${only}:`))
  if (cases.length === 0 && findings.length === 0 && only !== 'no-fault')
    throw new ConfigError(
      `This scenario has no case '${only}'. It has ${stages.length} stages. Leave out --only to run every case.`,
    )
  for (const [done, [name, run]] of cases.entries()) {
    if (bail && findings.length > 0) break
    onProgress?.({ done, total: cases.length, doing: name })
    findings.push(...[await run(name)].filter((finding) => finding !== undefined))
  }
  if (counts.fuzzed === 0 && unreached.some((name) => name.startsWith('fuzz:')))
    throw new ConfigError('The API server has refused every random object, so nothing was fuzzed. Leave out --fuzz.')
  const { uncalled, masked } = campaign
  const seconds = Math.round((performance.now() - began) / 100) / 10
  return {
    findings: merged(findings),
    stages: stages.map(describeStage),
    ...counts,
    unreached,
    uncalled,
    masked,
    seed,
    seconds,
  }
}

type Case = readonly [name: string, run: (name: string) => Promise<Finding | undefined>]

/** Returns the path of the operator's file. */
function checked(file: unknown, options: VerifyOptions): string {
  if (typeof file !== 'string' && !(file instanceof URL))
    throw new ConfigError(
      "verifyOperator kills the operator's process, so it needs the path of the file that exports the operator.",
    )
  checkOptions(options, OPTIONS, 'verifyOperator')
  checkCount(options.fuzz ?? 0, 0, "'fuzz'")
  checkCount(options.seed ?? 0, 0, "'seed'")
  const [type] = options.only?.split(':') ?? []
  checkChoice(type, ['no-fault', 'fuzz', ...FAULT_TYPES], "The kind of case in 'only'")
  if (type === 'fuzz' && !options.fuzz)
    throw new ConfigError('There is no random object to try. Add --fuzz with a number.')
  const { reset, observe, invariants = {} } = options
  if (
    typeof invariants !== 'object' ||
    ![reset, observe, ...Object.values(invariants)].every((hook) => hook === undefined || typeof hook === 'function')
  )
    throw new ConfigError(
      "'reset' and 'observe' must be functions, and 'invariants' an object with a function for each name.",
    )
  return filesOf([typeof file === 'string' ? file : fileURLToPath(file)])[0] as string
}

/** Gives each object the namespace in which it will be. */
function placed({ sandbox, operator }: Bench, manifests: readonly Given[]): Promise<Given[]> {
  return Promise.all(
    manifests.map(async ({ apiVersion, kind, metadata, ...content }) => {
      const { namespaced } = await sandbox.client.discovery.find({ apiVersion, kind }).catch((error: unknown) => {
        throw new ConfigError(
          `The scenario has the kind ${kind}. ${messageOf(error)} If that is someone else's kind, add its CRD to the scenario.`,
        )
      })
      return {
        apiVersion,
        kind,
        ...content,
        metadata: { ...metadata, namespace: namespaced ? metadata.namespace || operator.namespace : undefined },
      }
    }),
  )
}
