import { isIPv6 } from 'node:net'
import { join } from 'node:path'
import { type Access, readText, REREAD_MS } from './access.ts'

export const SERVICE_ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount'

/**
 * Authenticates as the Pod's service account. The kubelet rotates the token and the CA, so both are reread regularly.
 */
export async function inClusterAccess(host: string, port: string, folder: string): Promise<Access> {
  const namespace = await readText(join(folder, 'namespace'), 'the namespace').catch(() => 'default')
  return {
    endpoint: {
      server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
      namespace: namespace.trim(),
      source: "the Pod's service account",
      isInCluster: true,
    },
    loadCa: () => readText(join(folder, 'ca.crt'), "the service account's CA"),
    load: async ({ now }) => ({
      token: await readText(
        join(folder, 'token'),
        "the service account's token (is automountServiceAccountToken off?)",
      ),
      expiresAt: new Date(now + REREAD_MS),
    }),
  }
}
