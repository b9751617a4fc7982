import { spawnSync } from 'node:child_process'
import { generateKeyPairSync, randomUUID } from 'node:crypto'
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Binaries, ensureBinaries } from './binaries.ts'
import { apiServerFlags, controllerManagerFlags, etcdFlags, FILES, type Layout } from './flags.ts'
import { type Access, kubeconfigFor } from './kubeconfig.ts'
import { type Program, supervise, type Supervisor } from './processes.ts'
import { freePorts, waitUntilReady } from './readiness.ts'

export interface ControlPlaneOptions {
  /** The programs to run. Default: the result of `ensureBinaries()`. */
  readonly binaries?: Binaries
  /** Extra flags for kube-apiserver. They come after the default flags, and so override them. */
  readonly apiServerFlags?: readonly string[]
  /** Set this to false to run without kube-controller-manager, even if that program is installed. Default: true. */
  readonly controllerManager?: boolean
}

/** The address and administrator credentials of a running control plane, as plain data. */
export interface ControlPlaneInfo extends Access {
  /** The path of a kubeconfig with the administrator's credentials. */
  readonly kubeconfig: string
  /** The temporary folder that holds the control plane's data, keys and logs. */
  readonly folder: string
  /** The path of kubectl, if it was found or installed beside the API server. */
  readonly kubectl: string | undefined
  /** Whether kube-controller-manager runs, so that garbage collection works and deleted namespaces disappear. */
  readonly hasControllerManager: boolean
}

/** A running etcd and kube-apiserver, as `startControlPlane` returns them. */
export interface ControlPlane {
  /** The address and the administrator's credentials. */
  readonly info: ControlPlaneInfo
  /** Kills the API server and starts it again at the same address, on the same data. */
  restartApiServer(): Promise<void>
  /**
   * Copies etcd's data, and returns a function that restores the copy. Taking and restoring a snapshot both restart
   * etcd and the API server.
   */
  snapshot(): Promise<() => Promise<void>>
  /**
   * Stops the processes and removes the folder. The same happens automatically when this process exits or is killed.
   */
  stop(): Promise<void>
}

/**
 * Starts a real etcd and kube-apiserver on the loopback interface. Your own kubeconfig is neither read nor changed.
 *
 * @example
 * const plane = await startControlPlane()
 * const client = await createClient({ kubeconfig: plane.info.kubeconfig })
 */
export async function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  const binaries = options.binaries ?? (await ensureBinaries())
  for (let attempt = 1; ; attempt++) {
    const folder = mkdtempSync(join(tmpdir(), 'keelson-control-plane-'))
    const supervisor = supervise(folder)
    try {
      return await launch(supervisor, folder, { ...options, binaries })
    } catch (error) {
      await supervisor.close()
      // Another process can take a port between our finding it free and the server binding it.
      if (attempt === 3 || !String(error).includes('address already in use')) throw error
    }
  }
}

async function launch(
  supervisor: Supervisor,
  folder: string,
  options: ControlPlaneOptions & { binaries: Binaries },
): Promise<ControlPlane> {
  const { binaries } = options
  const [etcdPort = 0, etcdPeerPort = 0, apiPort = 0] = await freePorts(3)
  const layout: Layout = { folder, etcdPort, etcdPeerPort, apiPort }
  const token = writeCredentials(folder)
  const access = (): Access => ({
    server: `https://127.0.0.1:${apiPort}`,
    ca: readFileSync(join(folder, FILES.certificate), 'utf8'),
    token,
  })

  // A program that cannot be run is reported when it is started.
  const etcdVersion = spawnSync(binaries.etcd, ['--version'], { encoding: 'utf8', timeout: 10_000 }).stdout ?? ''
  let etcd = supervisor.start(binaries.etcd, etcdFlags(layout))
  const startApiServer = async (): Promise<Program> => {
    const program = supervisor.start(binaries.apiServer, [
      ...apiServerFlags(layout, etcdVersion),
      ...(options.apiServerFlags ?? []),
    ])
    await waitUntilReady(etcd, program, access)
    return program
  }
  let apiServer = await startApiServer()

  async function copyWhileStopped(from: string, to: string): Promise<void> {
    await apiServer.stop()
    // etcd runs without fsync, so it needs a graceful stop to finish writing its files.
    await etcd.stop('SIGTERM')
    rmSync(to, { recursive: true, force: true })
    cpSync(from, to, { recursive: true })
    etcd = supervisor.start(binaries.etcd, etcdFlags(layout))
    apiServer = await startApiServer()
  }

  const kubeconfig = join(folder, FILES.kubeconfig)
  writeFileSync(kubeconfig, kubeconfigFor(access()), { mode: 0o600 })
  const controllerManager = options.controllerManager === false ? undefined : binaries.controllerManager
  if (controllerManager) supervisor.start(controllerManager, controllerManagerFlags(layout))

  return {
    info: { ...access(), kubeconfig, folder, kubectl: binaries.kubectl, hasControllerManager: !!controllerManager },
    async restartApiServer(): Promise<void> {
      await apiServer.stop()
      apiServer = await startApiServer()
    },
    async snapshot(): Promise<() => Promise<void>> {
      const data = join(folder, FILES.data)
      const copy = `${data}-${randomUUID()}`
      await copyWhileStopped(data, copy)
      return () => copyWhileStopped(copy, data)
    },
    stop: () => supervisor.close(),
  }
}

/**
 * Writes the administrator's token and the key that signs service-account tokens. Returns the administrator's token.
 */
function writeCredentials(folder: string): string {
  const token = randomUUID()
  writeFileSync(join(folder, FILES.tokens), `${token},admin,admin,system:masters\n`, { mode: 0o600 })
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  writeFileSync(join(folder, FILES.signingKey), privateKey.export({ type: 'sec1', format: 'pem' }), { mode: 0o600 })
  return token
}
