import { once } from 'node:events'
import { constants } from 'node:os'
import { fileURLToPath } from 'node:url'
import { ControlPlaneError, type ControlPlaneInfo, startControlPlane } from '@keelson/control-plane'
import { createClient, KeelsonError } from 'keelson'
import { announce, tellStory } from './story.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

async function demo(args: readonly string[]): Promise<void> {
  const unknown = args.find((arg) => arg !== '--keep')
  if (unknown !== undefined) throw new KeelsonError(`Unknown option '${unknown}'. The only one is --keep.`)
  let isKept = false
  // Exiting kills the operator. The control plane stops by itself when this process ends.
  for (const signal of SIGNALS) process.on(signal, () => isKept || process.exit(128 + constants.signals[signal]))

  announce('Start a real etcd and kube-apiserver on this machine')
  const plane = await startControlPlane({ controllerManager: false })
  try {
    const client = await createClient({ kubeconfig: plane.info.kubeconfig })
    console.log(`   Kubernetes ${(await client.discovery.serverVersion()).gitVersion}`)
    const operator = await tellStory(client, plane.info)

    if (args.includes('--keep')) {
      isKept = true
      explainAccess(plane.info)
      await Promise.race([operator.ended, ...SIGNALS.map((signal) => once(process, signal))])
    }
    await client.close()
    const ending = await operator.end('SIGTERM')
    if (ending !== 0) throw new KeelsonError(`The operator ended with ${ending}, not 0.`)
    console.log('\nEvery step was as expected.')
  } finally {
    await plane.stop()
  }
}

function explainAccess({ kubeconfig, kubectl = 'kubectl' }: ControlPlaneInfo): void {
  const sample = fileURLToPath(new URL('../shop.yaml', import.meta.url))
  announce('Both keep running until Ctrl-C. In another terminal:')
  console.log(`   export KUBECONFIG=${quoted(kubeconfig)}`)
  console.log(`   ${quoted(kubectl)} apply -f ${quoted(sample)}`)
  console.log(`   ${quoted(kubectl)} get shops,jobs,deployments`)
}

function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`
}

try {
  await demo(process.argv.slice(2))
} catch (error) {
  if (!(error instanceof KeelsonError || error instanceof ControlPlaneError)) throw error
  console.error(`\nThe demo failed. ${error.message}`)
  process.exit(1)
}
