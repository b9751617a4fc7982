// Checks the options of level-triggered handlers.

import {
  checkChoice,
  checkCount,
  checkOptions,
  ConfigError,
  namedSelectorOf,
  type ResourceRef,
  type ResourceSelector,
  selectionQuery,
} from '@keelson/contracts'
import type { GenerateOptions, Watch } from './level-types.ts'
import { durationOf, flagOf, type Options } from './options.ts'

export interface RelatedWatch extends Watch<string, Record<string, unknown>, ResourceRef> {
  readonly selector: ResourceSelector
}

export interface Level {
  readonly watches: readonly RelatedWatch[]
  readonly resync: number | undefined
}

export interface Generating {
  readonly applying: Pick<GenerateOptions, 'otherNamespaces' | 'clusterScoped' | 'prune' | 'parallelism'>
  readonly childStatus: Exclude<GenerateOptions['childStatus'], boolean | undefined>
}

export const LEVEL_OPTIONS = ['watches', 'resync']
export const GENERATE_OPTIONS = ['kinds', 'otherNamespaces', 'clusterScoped', 'prune', 'parallelism', 'childStatus']
const WATCH_OPTIONS = [
  'resource',
  'map',
  'references',
  'changed',
  'labelSelector',
  'fieldSelector',
  'metadataOnly',
  'namespaces',
]

export function levelOf(options: Options, where: string): Level {
  const { watches = [] } = options
  if (!Array.isArray(watches))
    throw new ConfigError(`'watches' of ${where} must be a list, such as [{ resource, map }].`)
  return {
    resync: durationOf(options, 'resync', where),
    watches: watches.map((watch: RelatedWatch) => watchOf(watch, `a watch of ${where}`)),
  }
}

function watchOf(watch: RelatedWatch, where: string): RelatedWatch {
  checkOptions(watch, WATCH_OPTIONS, where)
  for (const name of ['map', 'references', 'changed'] as const) {
    if (watch[name] !== undefined && typeof watch[name] !== 'function')
      throw new ConfigError(`'${name}' of ${where} must be a function.`)
  }
  const { namespaces = 'all' } = watch
  if (namespaces !== 'all' && (!Array.isArray(namespaces) || namespaces.length === 0))
    throw new ConfigError(`'namespaces' of ${where} must be 'all' or a list of names.`)
  return { ...watch, ...selectionQuery(watch), selector: namedSelectorOf(watch.resource) }
}

export function generatingOf(options: Options, where: string): Generating {
  const { otherNamespaces, clusterScoped, prune, parallelism, childStatus } = options as GenerateOptions
  for (const name of ['otherNamespaces', 'clusterScoped']) flagOf(options, name, where)
  checkChoice(prune, ['safely', 'always'], `'prune' of ${where}`)
  checkCount(parallelism, 1, `'parallelism' of ${where}`)
  const applying = { otherNamespaces, clusterScoped, prune, parallelism }
  if (typeof childStatus === 'function') return { applying, childStatus }
  const isTrigger = flagOf(options, 'childStatus', where, true)
  return { applying, childStatus: () => isTrigger }
}
