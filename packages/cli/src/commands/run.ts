import type { RunOptions } from '@keelson/runner'
import { CLUSTER_FLAGS, type Command, defineCommand, UsageError, type Values, wholeNumber } from '../command.ts'
import { loadOperator } from '../load.ts'

/** Kopf's. */
const DEV_PRIORITY = 666

const FLAGS = {
  ...CLUSTER_FLAGS,
  namespace: {
    short: 'n',
    value: 'name',
    multiple: true,
    help: "A namespace or a pattern such as 'team-*'; repeatable",
  },
  'all-namespaces': { short: 'A', help: 'The whole cluster, whatever the file says' },
  standalone: { help: 'Act at once, with no Lease: only for a single replica' },
  priority: { short: 'p', value: 'number', help: 'Replicas with a lower priority hand over to this one; default: 0' },
  dev: { help: `The same as --priority ${DEV_PRIORITY}` },
  peering: {
    short: 'P',
    value: 'name',
    help: "Share the work with the replicas of this name; default: the operator's",
  },
  'peering-namespace': { value: 'name', help: 'Where the Leases are kept' },
  shards: { value: 'number', help: 'Divide the objects into this many parts' },
  'monitoring-port': { value: 'port', help: 'Serve /healthz, /readyz and /metrics' },
  'webhook-port': { value: 'port', help: 'Where the webhook server listens' },
  'webhook-host': { value: 'name', help: 'By which the API server reaches this machine' },
  'webhook-preset': { value: 'cluster', help: 'That name for kind, k3d, minikube or docker-desktop' },
  'webhook-url': { value: 'url', help: 'Or the URL of a tunnel' },
  'log-level': { value: 'level', help: 'debug, info (default), warn, error or silent' },
  'log-format': { value: 'format', help: 'json (default in a Pod) or text' },
} as const

export const run: Command = defineCommand({
  summary: 'Run the operator until SIGTERM or Ctrl-C',
  argument: ['file', 'operator.ts'],
  details: 'The file is TypeScript or JavaScript, and its default export is an operator.',
  flags: FLAGS,
  async run(file, flags): Promise<void> {
    const options = optionsOf(flags)
    await (await loadOperator(file)).run(options)
  },
})

function optionsOf(flags: Values<typeof FLAGS>): RunOptions {
  for (const [one, other] of [
    ['namespace', 'all-namespaces'],
    ['dev', 'priority'],
  ] as const)
    if (flags[one] && flags[other]) throw new UsageError(`--${one} and --${other} contradict each other. Pass one.`)
  const priority = flags.dev ? DEV_PRIORITY : wholeNumber('priority', flags.priority)
  const webhooks = {
    port: wholeNumber('webhook-port', flags['webhook-port']),
    host: flags['webhook-host'],
    preset: flags['webhook-preset'],
    url: flags['webhook-url'],
  }
  return {
    webhooks: Object.values(webhooks).some((value) => value !== undefined)
      ? (webhooks as RunOptions['webhooks'])
      : undefined,
    kubeconfig: flags.kubeconfig,
    context: flags.context,
    namespaces: flags['all-namespaces'] ? 'all' : flags.namespace,
    standalone: flags.standalone,
    shards: wholeNumber('shards', flags.shards),
    peering: { name: flags.peering, namespace: flags['peering-namespace'], priority },
    monitoring: { port: wholeNumber('monitoring-port', flags['monitoring-port']) },
    logging: { level: flags['log-level'], format: flags['log-format'] } as RunOptions['logging'],
  }
}
