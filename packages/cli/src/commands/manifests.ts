import { createClient } from '@keelson/client'
import { type Client, ConfigError } from '@keelson/contracts'
import {
  grantsFor,
  internalsOf,
  isName,
  loadOperator,
  needsOf,
  type Operator,
  resolveKinds,
  rolesOf,
} from '@keelson/operator'
import type { JsonObject } from '@keelson/patch'
import { ofKind } from '@keelson/registry'
import { crdsOf, isOwn } from '@keelson/schema'
import { endpointOf, serviceNameOf } from '@keelson/webhooks'
import {
  choiceOf,
  CLUSTER_FLAGS,
  type Command,
  defineCommand,
  MODULE_FLAGS,
  UsageError,
  type Values,
  wholeNumber,
} from '../command.ts'
import { deploymentOf, webhookObjectsOf, type Workload } from '../manifests/workload.ts'
import { print, printAs, warn } from '../output.ts'

const PARTS = ['namespace', 'crds', 'rbac', 'webhooks', 'deployment'] as const

const FLAGS = {
  image: { value: 'name', help: "The operator's image; default: its name with dashes" },
  namespace: {
    short: 'n',
    value: 'name',
    help: 'An existing namespace to install into; default: a new one, <name>-system',
  },
  replicas: { value: 'number', help: 'Default: 2, or 1 for a standalone operator' },
  only: { value: 'parts', multiple: true, help: `Some of ${PARTS.join(',')}` },
  output: { short: 'o', value: 'format', help: 'yaml (default) or json' },
  ...MODULE_FLAGS,
  ...CLUSTER_FLAGS,
} as const

export const manifests: Command = defineCommand({
  summary: 'Print the CRDs, RBAC and Deployment, for kubectl apply',
  usage: '[file...]',
  example: 'operator.ts --image example.com/sites:1 | kubectl apply -f -',
  details: 'A cluster is asked only about kinds that are neither typed nor built in.',
  flags: FLAGS,
  async run(files, flags): Promise<void> {
    const format = choiceOf('output', flags.output, ['yaml', 'json'])
    const only = flags.only?.flatMap((parts) => parts.split(',')).map((part) => choiceOf('only', part, PARTS))
    const operator = await loadOperator(files, flags.module)
    const workload = workloadOf(operator, flags)
    const parts: Record<(typeof PARTS)[number], () => JsonObject[] | Promise<JsonObject[]>> = {
      namespace: () =>
        workload.namespace === ownNamespaceOf(workload.name) && !flags.namespace ? [namespaceOf(workload)] : [],
      crds: () => crdsFor(operator, workload),
      rbac: () => rbacFor(workload, flags),
      webhooks: () => webhookObjectsOf(workload),
      deployment(): JsonObject[] {
        if (!flags.image) warn(`The Deployment names the image ${workload.image}. Pass yours with --image.`)
        return [deploymentOf(workload)]
      },
    }
    const items: JsonObject[] = []
    for (const part of PARTS) if (!only || only.includes(part)) items.push(...(await parts[part]()))
    if (items.length === 0) throw new ConfigError(`The operator has no ${only?.join(' or ')} to print.`)
    if (format === 'json') return printAs(format, { apiVersion: 'v1', kind: 'List', items })
    for (const item of items) await print('---\n').then(() => printAs('yaml', item))
  },
})

const ownNamespaceOf = (name: string): string => `${name.slice(0, 56).replace(/-+$/, '')}-system`

function workloadOf(operator: Operator, flags: Values<typeof FLAGS>): Workload {
  const { registry, settings: settingsWith } = internalsOf(operator)
  const settings = settingsWith()
  const { webhooks, isStandalone } = settings
  const name = serviceNameOf(operator.name)
  const home = webhooks ? webhooks.service?.namespace : undefined
  const { namespace = home ?? ownNamespaceOf(name), image = name } = flags
  if (!isName(namespace)) throw new UsageError(`--namespace is '${flags.namespace}'. Pass the name of one namespace.`)
  if (home && home !== namespace)
    throw new ConfigError(
      `The webhooks' Service is in '${home}', and cannot lead to Pods in '${namespace}'. Use one namespace.`,
    )
  const replicas = wholeNumber('replicas', flags.replicas) ?? (isStandalone ? 1 : 2)
  if (replicas < 0 || (replicas > 1 && isStandalone))
    throw new UsageError(
      `--replicas is ${replicas}. Pass ${isStandalone ? '1, as the operator is standalone' : '0 or more'}.`,
    )
  const where = {
    operator: operator.name,
    home: namespace,
    isDeployed: true,
    server: 'https://kubernetes.default.svc',
    platform: 'linux',
  }
  const hasWebhooks = registry.admissions.length + registry.conversions.length > 0
  if (hasWebhooks && webhooks === undefined)
    throw new ConfigError(
      'The operator has webhook handlers, and nothing to serve them. Pass webhooks: { managed: true } to createOperator.',
    )
  const endpoint = webhooks && (hasWebhooks || webhooks.managed) ? endpointOf(webhooks, where) : undefined
  if (endpoint && (!endpoint.port || endpoint.address === endpoint.hostname))
    throw new ConfigError(
      "The webhooks' host or port is one for a laptop. Take them out of the file, and pass them to keelson run.",
    )
  return { settings, registry, name, namespace, image, replicas, endpoint }
}

function namespaceOf({ namespace }: Workload): JsonObject {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }
}

function crdsFor({ resources }: Operator, { endpoint }: Workload): JsonObject[] {
  const clientConfigOf = (name: string): JsonObject =>
    endpoint?.service
      ? { service: { ...endpoint.service, path: `/convert/${name}` } }
      : { url: `${endpoint?.urlAt(endpoint.port)}/convert/${name}` }
  const crds = crdsOf(resources, endpoint && clientConfigOf)
  for (const resource of resources.filter(isOwn))
    for (const rule of resource.unchecked())
      warn(`Only the operator checks this of ${resource.kind} ${resource.version}, as a CRD cannot: ${rule}.`)
  return crds
}

async function rbacFor(workload: Workload, { kubeconfig, context }: Values<typeof FLAGS>): Promise<JsonObject[]> {
  const { name, namespace, registry, settings } = workload
  for (const { id, kinds } of ofKind(registry.handlers, 'generate'))
    if (!kinds) warn(`The generate handler '${id}' gets no rights on its children. List them in its option 'kinds'.`)
  const { namespaces } = settings.cache
  const served = namespaces?.every(isName) ? namespaces : undefined
  let client: Promise<Client> | undefined
  const connect = (): Promise<Client> => (client ??= createClient({ kubeconfig, context }))
  try {
    const grants = await grantsFor(needsOf(workload), served, (resource) => resolveKinds(resource, !served, connect))
    const has = (...verbs: string[]): boolean =>
      grants.some(({ group, verb }) => group === 'rbac.authorization.k8s.io' && verbs.includes(verb))
    if (has('create') && !has('bind', 'escalate', '*'))
      warn(
        "The operator makes roles or bindings, and may grant only what it has. Add those rights to 'permissions', or bind or escalate.",
      )
    return [
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } },
      ...rolesOf(grants, { name, namespace }),
    ]
  } finally {
    await client?.then(
      (opened) => opened.close(),
      () => {},
    )
  }
}
