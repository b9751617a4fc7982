import { ConfigError, type LogLevel } from '@keelson/contracts'
import { loadOperator } from './load.ts'

export interface RunFlags {
  readonly kubeconfig?: string
  readonly context?: string
  readonly namespace?: string[]
  readonly allNamespaces?: boolean
  readonly logLevel?: string
}

export async function run(file: string, flags: RunFlags): Promise<void> {
  const { kubeconfig, context, namespace, allNamespaces, logLevel } = flags
  if (namespace && allNamespaces)
    throw new ConfigError('--namespace and --all-namespaces contradict each other. Pass one.')
  const operator = await loadOperator(file)
  await operator.run({
    kubeconfig,
    context,
    namespaces: allNamespaces ? 'all' : namespace,
    logging: logLevel === undefined ? undefined : { level: logLevel as LogLevel },
  })
}

export async function manifests(file: string): Promise<string> {
  const { resources } = await loadOperator(file)
  const crds = resources.flatMap((resource) => (resource as { crd?: () => object }).crd?.() ?? [])
  if (crds.length === 0)
    throw new ConfigError(`${file} handles no resource made with defineResource, so there is no CRD to print.`)
  const { dump } = await import('js-yaml')
  return crds.map((crd) => `---\n${dump(crd, { noRefs: true })}`).join('')
}
