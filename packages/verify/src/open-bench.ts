// Sets up what all runs share: a control plane of their own, the CRDs, the processes, and the operator's webhooks.

import { join } from 'node:path'
import { createClient } from '@keelson/client'
import { KeelsonError, messageOf } from '@keelson/contracts'
import { startControlPlane, startFaultProxy } from '@keelson/control-plane'
import { installManifests, untilWebhooksApply } from '@keelson/testing/internal'
import { Sandbox } from './cluster/sandbox.ts'
import { ProcessPool } from './process/operator-process.ts'
import type { Bench } from './supervised.ts'

export async function openBench(
  stack: AsyncDisposableStack,
  file: string,
  crds: readonly object[],
  given: Readonly<Record<string, string>> = {},
): Promise<Bench> {
  const plane = await startControlPlane({ controllerManager: false }).catch((cause: unknown) => {
    throw new KeelsonError(messageOf(cause), { cause })
  })
  const { info } = stack.adopt(plane, (own) => own.stop())
  const proxy = stack.adopt(await startFaultProxy(info), (own) => own.stop())
  const client = stack.adopt(await createClient({ kubeconfig: info.kubeconfig }), (own) => own.close())
  // A client that the operator's code makes for itself must not reach the user's cluster either.
  const env = {
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE ?? join(info.folder, 'compile-cache'),
    ...given,
    KUBECONFIG: proxy.kubeconfig,
    KUBERNETES_SERVICE_HOST: '',
  }
  const pool = stack.use(new ProcessPool({ file, admin: info.kubeconfig, env }))
  await installManifests(client, crds)
  const first = pool.take()
  const operator = await first.ask('install')
  // The webhooks get a process of their own, as another replica would be, so that edits are admitted while the operator is down.
  if (operator.hasWebhooks)
    await first
      .ask('start', { kubeconfig: info.kubeconfig, role: 'webhooks', ahead: 0 })
      .then(() => untilWebhooksApply(client))
  else await first.kill()
  return { sandbox: new Sandbox(client, proxy), pool, operator }
}
