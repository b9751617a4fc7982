// The flags that `run` and `dev` share, and their conversion to the operator's run options.

import type { RunOptions } from '@keelson/operator'
import {
  choiceOf,
  CLUSTER_FLAGS,
  MODULE_FLAGS,
  NAMESPACE_FLAGS,
  UsageError,
  type Values,
  wholeNumber,
} from './command.ts'

/** The peering priority that `--dev` sets. Kopf's `--dev` uses the same number. */
export const DEV_PRIORITY = 666

export const RUN_FLAGS = {
  ...CLUSTER_FLAGS,
  ...NAMESPACE_FLAGS,
  ...MODULE_FLAGS,
  standalone: { help: 'Act at once, with no Lease: only for a single replica' },
  priority: { short: 'p', value: 'number', help: 'Replicas with a lower priority hand over to this one; default: 0' },
  dev: { help: `The same as --priority ${DEV_PRIORITY}`, excludes: ['priority'] },
  peering: {
    short: 'P',
    value: 'name',
    help: "Share the work with the replicas of this name; default: the operator's",
  },
  'peering-namespace': { value: 'name', help: 'Where the Leases are kept' },
  shards: { value: 'number', help: 'Divide the objects into this many parts' },
  'monitoring-port': { value: 'port', help: 'Serve /healthz, /readyz and /metrics' },
  liveness: {
    short: 'L',
    value: 'url',
    help: 'The same, as in http://0.0.0.0:8080/healthz',
    excludes: ['monitoring-port'],
  },
  'webhook-port': { value: 'port', help: 'Where the webhook server listens' },
  'webhook-host': { value: 'name', help: 'By which the API server reaches this machine' },
  'webhook-preset': { value: 'cluster', help: 'That name for kind, k3d, minikube or docker-desktop' },
  'webhook-url': { value: 'url', help: 'Or the URL of a tunnel' },
  'log-level': { value: 'level', help: 'debug, info (default), warn, error or silent' },
  'log-format': { value: 'format', help: 'json (default in a Pod) or text' },
  verbose: { short: 'v', help: 'The same as --log-level debug', excludes: ['log-level'] },
  debug: { short: 'd', help: 'The same again', excludes: ['log-level'] },
  quiet: { short: 'q', help: 'The same as --log-level warn', excludes: ['log-level', 'verbose', 'debug'] },
} as const

export function scopeOf(flags: Values<typeof CLUSTER_FLAGS & typeof NAMESPACE_FLAGS>): RunOptions {
  const { kubeconfig, context, namespace } = flags
  return { kubeconfig, context, namespaces: flags['all-namespaces'] ? 'all' : namespace }
}

export function optionsOf(flags: Values<typeof RUN_FLAGS>): RunOptions {
  const priority = flags.dev ? DEV_PRIORITY : wholeNumber('priority', flags.priority)
  const webhooks = {
    port: wholeNumber('webhook-port', flags['webhook-port']),
    host: flags['webhook-host'],
    preset: choiceOf('webhook-preset', flags['webhook-preset'], ['kind', 'k3d', 'minikube', 'docker-desktop']),
    url: flags['webhook-url'],
  }
  const level = choiceOf('log-level', flags['log-level'], ['debug', 'info', 'warn', 'error', 'silent'])
  // Kopf's two text formats, `plain` and `full`, are both accepted as `text`.
  const format = choiceOf('log-format', flags['log-format']?.replace(/^(plain|full)$/, 'text'), ['json', 'text'])
  return {
    ...scopeOf(flags),
    standalone: flags.standalone,
    shards: wholeNumber('shards', flags.shards),
    peering: { name: flags.peering, namespace: flags['peering-namespace'], priority },
    monitoring:
      flags.liveness === undefined
        ? { port: wholeNumber('monitoring-port', flags['monitoring-port']) }
        : addressIn(flags.liveness),
    webhooks: Object.values(webhooks).some((value) => value !== undefined) ? webhooks : undefined,
    logging: { format, level: (flags.verbose ?? flags.debug) ? 'debug' : flags.quiet ? 'warn' : level },
  }
}

function addressIn(text: string): RunOptions['monitoring'] {
  const [, host, port = '80'] = /^http:\/\/([\w.-]*|\[[\da-f:]+\])(?::(\d+))?\/healthz$/.exec(text) ?? []
  if (host === undefined) throw new UsageError(`--liveness is '${text}'. Write it like http://0.0.0.0:8080/healthz.`)
  return { address: host.replaceAll(/[[\]]/g, '') || undefined, port: Number(port) }
}
