import { once } from 'node:events'
import { get } from 'node:https'
import { type AddressInfo, createServer } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { ControlPlaneError } from './errors.ts'
import type { Access } from './kubeconfig.ts'
import type { Program } from './processes.ts'

const READY_TIMEOUT_MS = 90_000

/** Finds free ports. All of the ports are held open at the same time, so that no two are the same. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'))
  await Promise.all(servers.map((server) => once(server, 'listening')))
  const ports = servers.map((server) => (server.address() as AddressInfo).port)
  await Promise.all(servers.map((server) => once(server.close(), 'close')))
  return ports
}

/**
 * Waits until the API server is ready, and fails at once if either program exits. `access` may throw until the API
 * server has written its certificate.
 */
export async function waitUntilReady(etcd: Program, apiServer: Program, access: () => Access): Promise<void> {
  const deadline = performance.now() + READY_TIMEOUT_MS
  // The default namespace is created a moment after /readyz turns green.
  for (const path of ['/readyz', '/api/v1/namespaces/default']) {
    while (!(await answers(access, path))) {
      const ended = [etcd, apiServer].find((program) => !program.isRunning)
      if (ended) throw new ControlPlaneError(`${ended.name} ended while starting. It printed:\n${ended.logTail()}`)
      if (performance.now() > deadline) {
        throw new ControlPlaneError(
          `kube-apiserver is not ready after ${READY_TIMEOUT_MS / 1000} s. It printed:\n${apiServer.logTail()}`,
        )
      }
      await setTimeout(100)
    }
  }
}

function answers(access: () => Access, path: string): Promise<boolean> {
  return new Promise<boolean>((resolve, reject) => {
    const { server, ca, token } = access()
    const options = {
      ca,
      agent: false,
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(3000),
    }
    get(server + path, options, (response) => resolve(response.resume().statusCode === 200)).on('error', reject)
  }).catch(() => false)
}
