import { type Client, ConfigError, KeelsonError } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { loadOperator, type Operator } from '@keelson/operator'
import { crdsOf } from '@keelson/schema'
import { withClient } from '../cluster.ts'
import { choiceOf, CLUSTER_FLAGS, type Command, defineCommand, MODULE_FLAGS } from '../command.ts'
import { crdsInFile } from '../import/sources.ts'
import { print, printAs, sanitize, warn } from '../output.ts'
import { searchObjects } from '../search.ts'
import { compareCrds, type Finding } from '../upgrade/compare-crds.ts'
import { type Crd, CRDS } from '../upgrade/crd.ts'
import { lostWorkOn } from '../upgrade/lost-work.ts'
import { refusedObjects } from '../upgrade/refused-objects.ts'

export const checkUpgrade: Command = defineCommand({
  summary: 'Check that a new release breaks no stored object and no client',
  usage: '[file...]',
  example: 'operator.ts --from released-crds.yaml',
  details:
    "It compares the operator's CRDs with the cluster's, and writes nothing there. It also lists the objects that the\n" +
    'new schemas would refuse, and the unfinished work of handlers that are gone. With --from, it needs no cluster.',
  flags: {
    from: {
      value: 'file',
      multiple: true,
      help: 'Compare with the CRDs in this file instead; repeatable',
      excludes: ['kubeconfig', 'context'],
    },
    accept: { value: 'path', multiple: true, help: 'A break that you intend, by the path that is printed; repeatable' },
    output: { short: 'o', value: 'format', help: 'text (default), json or yaml' },
    ...MODULE_FLAGS,
    ...CLUSTER_FLAGS,
  },
  async run(files, flags): Promise<void> {
    const format = choiceOf('output', flags.output, ['text', 'json', 'yaml']) ?? 'text'
    const operator = await loadOperator(files, flags.module)
    const next = crdsOf(operator.resources) as unknown as Crd[]
    const found = flags.from
      ? compareCrds(await releasedIn(flags.from, next), next)
      : await withClient(flags, (client) => checkCluster(client, operator, next))

    const { accept = [] } = flags
    const findings = found.map((finding) =>
      finding.severity === 'breaking' && accept.includes(finding.path) ? { ...finding, severity: 'accepted' } : finding,
    )
    for (const path of accept.filter((one) => !found.some((finding) => finding.path === one)))
      warn(`--accept ${path} matches nothing.`)
    const breaks = findings.filter(({ severity }) => severity === 'breaking' || severity === 'impossible')
    const lines = findings.map(
      ({ severity, path, message }) => `${severity}: ${sanitize(path)}\n  ${sanitize(message)}\n`,
    )
    if (format !== 'text') await printAs(format, findings)
    else
      await print(
        `${lines.join('')}${breaks.length > 0 ? '' : 'The upgrade breaks nothing that you have not accepted.\n'}`,
      )
    if (breaks.length > 0)
      throw new KeelsonError(
        `The upgrade is not safe: ${breaks.length} of the findings above would break something. Make such a change in a ` +
          'new API version. If you intend one that is marked as breaking, pass its path to --accept.',
      )
  },
})

async function releasedIn(files: readonly string[], next: readonly Crd[]): Promise<Crd[]> {
  const crds = (await Promise.all(files.map(crdsInFile))).flat()
  if (
    crds.some(
      (crd) =>
        valueAt(crd, 'apiVersion') !== 'apiextensions.k8s.io/v1' || !Array.isArray(valueAt(crd, 'spec.versions')),
    )
  )
    throw new ConfigError(
      `${files.join(', ')} has a CRD that is not a whole one of apiextensions.k8s.io/v1. Export it again.`,
    )
  const released = crds as Crd[]
  // A check against the wrong file would otherwise always pass.
  if (!released.some(({ spec }) => next.some((crd) => crd.spec.group === spec.group)))
    throw new ConfigError(
      `${files.join(', ')} has no CRD in an API group of this operator. Pass the output of keelson manifests for its last release.`,
    )
  return released
}

async function checkCluster(client: Client, operator: Operator, crds: readonly Crd[]): Promise<Finding[]> {
  const findings: Finding[] = []
  const pairs: { live: Crd; next: Crd }[] = []
  for (const next of crds) {
    const live = await client.resource<Crd>(CRDS).find(next.metadata.name)
    if (live) pairs.push({ live, next })
    else
      findings.push({
        path: next.metadata.name,
        severity: 'note',
        message: `${client.server} does not have this CRD yet.`,
      })
  }
  const released = pairs.map(({ live }) => live)
  findings.push(...compareCrds(released, crds), ...(await refusedObjects(client, operator, pairs)))
  for await (const { resource, body } of searchObjects(client, { namespaces: [undefined] }))
    findings.push(...lostWorkOn(operator, resource, body))
  return findings
}
