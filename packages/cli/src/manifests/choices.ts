// The flags of `keelson manifests` that choose how the operator is installed, and their checks.

import type { JsonObject } from '@keelson/patch'
import { choiceOf, UsageError, type Values, wholeNumber } from '../command.ts'
import { DEFAULT_RESOURCES, defaultReplicasOf, PORT_VARIABLE } from './deployment.ts'
import { hasMetrics } from './monitoring.ts'
import type { Workload } from './workload.ts'

export const OPTIONAL_PARTS = ['service-monitor', 'alerts', 'dashboard'] as const
export type OptionalPart = (typeof OPTIONAL_PARTS)[number]

export const CHOICE_FLAGS = {
  image: { value: 'name', help: "The operator's image; default: its name with dashes" },
  replicas: { value: 'number', help: 'Default: 2, or 1 for a standalone operator' },
  env: {
    short: 'e',
    value: 'NAME=value',
    multiple: true,
    isCommandLineOnly: true,
    help: 'An environment variable; repeatable',
  },
  'env-from': { value: 'source', multiple: true, help: 'All keys of secret/<name> or configmap/<name>; repeatable' },
  requests: { value: 'amounts', multiple: true, help: 'Default: cpu=100m,memory=192Mi' },
  limits: { value: 'amounts', multiple: true, help: 'Default: memory=512Mi. An empty amount removes a limit' },
  with: { value: 'parts', multiple: true, help: `Adds some of ${OPTIONAL_PARTS.join(',')}` },
} as const

export interface Choices {
  readonly image: string
  readonly replicas: number
  readonly env: Readonly<Record<string, string>>
  readonly envFrom: JsonObject[]
  readonly resources: JsonObject
  readonly optional: readonly OptionalPart[]
}

/** The units of a Kubernetes quantity. */
const UNITS: Readonly<Record<string, number>> = Object.fromEntries([
  ...['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'].map((unit, index) => [unit, 1000 ** (index - 3)] as const),
  ...['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'].map((unit, index) => [unit, 1024 ** (index + 1)] as const),
])

export const itemsOf = (lists: readonly string[] = []): string[] =>
  lists.flatMap((list) => list.split(',').map((item) => item.trim()))

export function choicesOf(workload: Workload, flags: Values<typeof CHOICE_FLAGS>): Choices {
  const { isStandalone } = workload.settings
  const { image = workload.name } = flags
  if (!/^\S+$/.test(image)) throw new UsageError(`--image is '${image}'. Pass a name such as example.com/sites:1.`)
  const replicas = wholeNumber('replicas', flags.replicas) ?? defaultReplicasOf(workload)
  if (replicas < 0 || (replicas > 1 && isStandalone))
    throw new UsageError(
      `--replicas is ${replicas}. Pass ${isStandalone ? '1, as the operator is standalone' : '0 or more'}.`,
    )
  const optional = itemsOf(flags.with).flatMap((part) => choiceOf('with', part, OPTIONAL_PARTS) ?? [])
  if (optional.length > 0 && !hasMetrics(workload))
    throw new UsageError(`--with ${optional.join(',')} needs metrics. Remove 'monitoring.metrics: false'.`)
  return {
    image,
    replicas,
    optional,
    env: Object.fromEntries((flags.env ?? []).map(variableIn)),
    envFrom: itemsOf(flags['env-from']).map(sourceIn),
    resources: resourcesOf(flags),
  }
}

function variableIn(text: string): [name: string, value: string] {
  const [, name, value = ''] = /^([A-Za-z_][\w.-]*)=(.*)$/s.exec(text) ?? []
  // The message leaves the text out, because it may be a password.
  if (!name) throw new UsageError('A value of --env is not NAME=value. Write it like --env REGION=eu-west-1.')
  if (name === PORT_VARIABLE)
    throw new UsageError(`The probes depend on ${name}. Set the operator's option monitoring.port instead.`)
  return [name, value]
}

function sourceIn(text: string): JsonObject {
  const [, kind, name] = /^(secret|configmap|cm)s?\/([a-z\d]([a-z\d.-]*[a-z\d])?)$/i.exec(text) ?? []
  if (!kind || !name) throw new UsageError(`--env-from is '${text}'. Write secret/<name> or configmap/<name>.`)
  return { [/^s/i.test(kind) ? 'secretRef' : 'configMapRef']: { name } }
}

function amountOf(quantity: string): number {
  const [, digits, unit = ''] = /^(\d*\.?\d+)([A-Za-z]{0,2})$/.exec(quantity) ?? []
  return Number(digits) * (UNITS[unit] ?? Number.NaN)
}

function resourcesOf(flags: Values<typeof CHOICE_FLAGS>): JsonObject {
  const [requests, limits] = (['requests', 'limits'] as const).map((flag): Record<string, string> => {
    const given = itemsOf(flags[flag]).map((item): [string, string] => {
      const [, name, quantity = ''] = /^(cpu|memory|ephemeral-storage)=(.*)$/.exec(item) ?? []
      if (!name || (quantity && Number.isNaN(amountOf(quantity))))
        throw new UsageError(`--${flag} has '${item}'. Write it like cpu=200m,memory=256Mi.`)
      if (name !== 'cpu' && quantity.endsWith('m'))
        throw new UsageError(
          `--${flag} has '${item}', which counts thousandths of a byte. Write ${item.slice(0, -1)}Mi.`,
        )
      return [name, quantity]
    })
    const amounts = { ...DEFAULT_RESOURCES[flag], ...Object.fromEntries(given) }
    return Object.fromEntries(Object.entries(amounts).filter(([, quantity]) => quantity))
  }) as [Record<string, string>, Record<string, string>]
  for (const [name, request] of Object.entries(requests))
    if (limits[name] && amountOf(request) > amountOf(limits[name]))
      throw new UsageError(
        `The request for ${name}, ${request}, is above its limit, ${limits[name]}. Pass both --requests and --limits.`,
      )
  return { requests, limits }
}
