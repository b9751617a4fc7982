import { once } from 'node:events'
import { registerHooks } from 'node:module'
import { fileURLToPath } from 'node:url'
import { KeelsonError, messageOf } from '@keelson/contracts'
import type { ControlPlane } from '@keelson/control-plane'
import { filesOf, installCrds, internalsOf, loadOperator } from '@keelson/operator'
import { withClient } from '../cluster.ts'
import { type Command, defineCommand, type Values } from '../command.ts'
import { checkDeployedKey } from '../dev/deployed-key.ts'
import { supervise } from '../dev/supervisor.ts'
import { print, warn } from '../output.ts'
import { DEV_PRIORITY, optionsOf, RUN_FLAGS } from '../run-flags.ts'

/**
 * The environment variable that marks the child process in which the operator runs. Its value is the path of the local
 * control plane's kubeconfig, or empty if an existing cluster is used.
 */
const CHILD_VARIABLE = 'KEELSON_DEV_PLANE'
/** Signs on the local control plane, if the operator has `signing` and no key. Nothing there outlasts the command. */
const LOCAL_KEY = 'a-key-for-keelson-dev-only'
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export const dev: Command = defineCommand({
  summary: 'Run it on a local control plane, and restart it on save',
  usage: '[file...]',
  example: 'operator.ts',
  details:
    'The plane is etcd and kube-apiserver on loopback, with no Docker and no Pods, and is gone at Ctrl-C.\n' +
    'With --context or --kubeconfig it uses that cluster, and takes over from deployed replicas. Either way it installs the CRDs.',
  flags: RUN_FLAGS,
  async run(files, flags, { command }): Promise<void> {
    const planeKubeconfig = process.env[CHILD_VARIABLE]
    if (planeKubeconfig !== undefined && process.send) return runInChild(files, flags, planeKubeconfig)
    optionsOf(flags)
    filesOf(files, flags.module)
    const plane = (flags.context ?? flags.kubeconfig) === undefined ? await startPlane() : undefined
    const supervisor = supervise(command, process.argv.slice(2), {
      ...process.env,
      [CHILD_VARIABLE]: plane?.info.kubeconfig ?? '',
    })
    await Promise.race(SIGNALS.map((signal) => once(process, signal)))
    // A second signal exits at once. The operator and the control plane stop by themselves when this process ends.
    for (const signal of SIGNALS) process.on(signal, () => process.exit(1))
    await supervisor.stop()
    await plane?.stop()
  },
})

async function startPlane(): Promise<ControlPlane> {
  warn('Starting a local control plane. The first time, that downloads it.')
  const { startControlPlane } = await import('@keelson/control-plane')
  const plane = await startControlPlane().catch((cause: unknown) => {
    throw new KeelsonError(messageOf(cause), { cause })
  })
  const { server, kubeconfig, kubectl } = plane.info
  const quoted = (path: string): string => `'${path.replaceAll("'", "'\\''")}'`
  const alias = kubectl ? `  alias kubectl=${quoted(kubectl)}    # if you have none\n` : ''
  await print(
    `The API server is at ${server}. In another terminal:\n\n  export KUBECONFIG=${quoted(kubeconfig)}\n${alias}\n`,
  )
  return plane
}

async function runInChild(files: string[], flags: Values<typeof RUN_FLAGS>, plane: string): Promise<void> {
  process.on('disconnect', () => process.kill(process.pid, 'SIGTERM'))
  registerHooks({
    load(url, context, next): ReturnType<typeof next> {
      if (url.startsWith('file:') && !url.includes('/node_modules/') && process.connected)
        process.send?.(fileURLToPath(url))
      return next(url, context)
    },
  })
  const operator = await loadOperator(files, flags.module)
  const given = optionsOf(plane ? { ...flags, kubeconfig: plane } : flags)
  const settings = internalsOf(operator).settings(given)
  const { config, isStandalone, wantsSigning } = settings
  const options = plane && wantsSigning && !config.signer ? { ...given, signing: { keys: LOCAL_KEY } } : given
  if (!plane) await withClient(options, (client) => checkDeployedKey(client, settings, internalsOf(operator).registry))
  // On a local control plane there is no other replica to take over from. Running standalone there saves waiting for
  // the Lease to expire after a crash.
  const isAlone =
    isStandalone ||
    (plane !== '' &&
      !config.migrate?.peering &&
      options.shards === undefined &&
      options.peering?.priority === undefined)
  const installed = await withClient(options, (client) => installCrds(client, operator.resources))
  if (installed.length > 0) warn(`Installed the CRDs ${installed.join(', ')}.`)
  await operator.run(
    isAlone
      ? { ...options, standalone: true }
      : { ...options, peering: { ...options.peering, priority: options.peering?.priority ?? DEV_PRIORITY } },
  )
}
