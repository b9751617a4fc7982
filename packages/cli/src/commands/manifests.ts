import { type Client, ConfigError } from '@keelson/contracts'
import { isName, loadOperator } from '@keelson/operator'
import type { JsonObject } from '@keelson/patch'
import { withLazyClient } from '../cluster.ts'
import {
  choiceOf,
  CLUSTER_FLAGS,
  type Command,
  defineCommand,
  MODULE_FLAGS,
  UsageError,
  type Values,
} from '../command.ts'
import { writeChart } from '../helm/write.ts'
import { crdsFor, webhookObjectsOf } from '../manifests/api.ts'
import { CHOICE_FLAGS, choicesOf, itemsOf, OPTIONAL_PARTS } from '../manifests/choices.ts'
import { deploymentOf, disruptionBudgetOf, ownVariablesOf } from '../manifests/deployment.ts'
import {
  dashboardConfigOf,
  hasMetrics,
  metricsServiceOf,
  prometheusRuleOf,
  serviceMonitorOf,
} from '../manifests/monitoring.ts'
import { operatorRolesOf, serviceAccountOf, userRolesOf } from '../manifests/rbac.ts'
import { ownNamespaceOf, requiredNamespaceOf, type Workload, workloadOf } from '../manifests/workload.ts'
import { print, printAs, warn } from '../output.ts'

const USUAL_PARTS = [
  'namespace',
  'crds',
  'rbac',
  'user-roles',
  'webhooks',
  'deployment',
  'disruption-budget',
  'metrics',
] as const
const PARTS = [...USUAL_PARTS, ...OPTIONAL_PARTS] as const
type Part = (typeof PARTS)[number]

const FLAGS = {
  ...CHOICE_FLAGS,
  namespace: {
    short: 'n',
    value: 'name',
    help: 'An existing namespace to install into; default: a new one, <name>-system',
  },
  only: { value: 'parts', multiple: true, help: `Some of ${USUAL_PARTS.join(',')}` },
  output: { short: 'o', value: 'format', help: 'yaml (default) or json' },
  helm: { value: 'folder', help: 'Write a Helm chart there', excludes: ['namespace', 'only', 'output'] },
  ...MODULE_FLAGS,
  ...CLUSTER_FLAGS,
} as const

export const manifests: Command = defineCommand({
  summary: 'Print the CRDs, RBAC and Deployment for kubectl apply, or write a Helm chart',
  usage: '[file...]',
  example: 'operator.ts --image example.com/sites:1 | kubectl apply -f -',
  details: 'A cluster is asked only about kinds that are neither typed nor built in.',
  flags: FLAGS,
  async run(files, flags): Promise<void> {
    const format = choiceOf('output', flags.output, ['yaml', 'json'])
    const only = flags.only && itemsOf(flags.only).flatMap((part) => choiceOf('only', part, PARTS) ?? [])
    const operator = await loadOperator(files, flags.module)
    const { helm: folder } = flags
    if (folder !== undefined) return withLazyClient(flags, (connect) => writeChart(folder, operator, flags, connect))

    const required = requiredNamespaceOf(operator)
    const { namespace = required ?? ownNamespaceOf(operator) } = flags
    if (!isName(namespace)) throw new UsageError(`--namespace is '${flags.namespace}'. Pass the name of one namespace.`)
    if (required && required !== namespace)
      throw new ConfigError(
        `The webhooks' Service is in '${required}', and cannot lead to Pods in '${namespace}'. Use one namespace.`,
      )
    const items = await withLazyClient(flags, (connect) =>
      objectsOf(workloadOf(operator, namespace), flags, only, connect),
    )
    if (items.length === 0) throw new ConfigError(`The operator has no ${only?.join(' or ')} to print.`)
    if (format === 'json') return printAs(format, { apiVersion: 'v1', kind: 'List', items })
    for (const item of items) await print('---\n').then(() => printAs('yaml', item))
  },
})

async function objectsOf(
  workload: Workload,
  flags: Values<typeof FLAGS>,
  only: readonly Part[] | undefined,
  connect: () => Promise<Client>,
): Promise<JsonObject[]> {
  const { operator, namespace } = workload
  const { image, replicas, resources, env, envFrom, optional } = choicesOf(workload, flags)
  const parts: Record<Part, () => JsonObject[] | Promise<JsonObject[]>> = {
    namespace: () =>
      namespace === ownNamespaceOf(operator) && !flags.namespace
        ? [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }]
        : [],
    crds: () => crdsFor(workload),
    rbac: async () => [serviceAccountOf(workload), ...(await operatorRolesOf(workload, connect))],
    'user-roles': () => userRolesOf(workload),
    webhooks: () => webhookObjectsOf(workload),
    deployment(): JsonObject[] {
      if (!flags.image) warn(`The Deployment names the image ${image}. Pass yours with --image.`)
      const variables = [
        ...ownVariablesOf(workload).filter(({ name }) => !Object.hasOwn(env, name as string)),
        ...Object.entries(env).map(([name, value]) => ({ name, value })),
      ]
      return [
        deploymentOf(workload, { image, replicas, resources, env: variables, ...(envFrom.length > 0 && { envFrom }) }),
      ]
    },
    'disruption-budget': () => [disruptionBudgetOf(workload)],
    metrics: () => (hasMetrics(workload) ? [metricsServiceOf(workload)] : []),
    'service-monitor': () => [serviceMonitorOf(workload)],
    alerts: () => [prometheusRuleOf(workload)],
    dashboard: () => [dashboardConfigOf(workload)],
  }
  const chosen = new Set<Part>([...(only ?? USUAL_PARTS), ...optional])
  const items: JsonObject[] = []
  for (const part of PARTS) if (chosen.has(part)) items.push(...(await parts[part]()))
  return items
}
