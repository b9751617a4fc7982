// Stands in for Docker and the kubelet, neither of which a test can count on.

import { spawnSync } from 'node:child_process'
import { chmodSync, cpSync, readFileSync } from 'node:fs'
import { join, matchesGlob, relative } from 'node:path'
import { launch, tempFolder } from 'test-support'
import { succeed } from './install.ts'

/** Runs the RUN lines of a project's Dockerfile on its build context. Returns what the last stage holds, and its command. */
export async function buildImage(project, env) {
  const read = (file) => readFileSync(join(project, file), 'utf8')
  const ignored = read('.dockerignore').trim().split('\n')
  const context = tempFolder()
  const filter = (path) => !ignored.some((pattern) => matchesGlob(relative(project, path), pattern))
  cpSync(project, context, { recursive: true, filter })
  const dockerfile = read('Dockerfile').replaceAll('\\\n', '')
  for (const [, command] of dockerfile.matchAll(/^RUN (?:--\S+ )?(.*)/gm))
    await succeed(context, 'sh', ['-c', command], env)
  const folder = tempFolder()
  cpSync(join(context, /^COPY --from=build \/app\/(\S+) \.$/m.exec(dockerfile)[1]), folder, { recursive: true })
  chmodSync(folder, 0o755)
  const [, entrypoint] = /^ENTRYPOINT (.*)/m.exec(dockerfile)
  return { context, folder, user: Number(/^USER (\d+)/m.exec(dockerfile)[1]), command: JSON.parse(entrypoint) }
}

const isRoot = process.getuid() === 0
const UNSHARE = isRoot ? ['--mount'] : ['--mount', '--map-root-user']

/** The token's path is fixed, so a Pod needs a mount namespace. macOS has none, and some Linux systems forbid them. */
export const canRunPods = spawnSync('unshare', [...UNSHARE, 'true']).status === 0

/**
 * Starts an image as the kubelet would: from a read-only folder, as its user, with only these variables, and with the
 * service account's files at their usual path. The mounts are private to the process.
 */
export function runPod({ folder, user, command }, { server, ca, token, namespace }, variables, args = []) {
  const account = tempFolder({ 'ca.crt': ca, token, namespace })
  const { hostname, port } = new URL(server)
  const env = { PATH: '/run/bin', KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port, ...variables }
  const script = `set -e
    mount -t tmpfs -o mode=755 none /run
    mkdir -p /run/app /run/bin /run/secrets/kubernetes.io/serviceaccount
    cp "$ACCOUNT"/* /run/secrets/kubernetes.io/serviceaccount
    cp -R "$IMAGE"/. /run/app
    touch /run/bin/node
    mount --bind "$NODE" /run/bin/node
    chmod -R a+rX /run/app /run/secrets
    mount -o remount,bind,ro /run
    cd /run/app
    exec "$@"`
  const asUser = isRoot
    ? ['setpriv', `--reuid=${user}`, `--regid=${user}`, '--clear-groups', '--no-new-privs']
    : ['unshare', `--map-user=${user}`, `--map-group=${user}`]
  const only = ['env', '-i', ...Object.entries(env).map(([name, value]) => `${name}=${String(value)}`)]
  return launch('unshare', [...UNSHARE, 'sh', '-c', script, 'sh', ...asUser, ...only, ...command, ...args], {
    env: { ACCOUNT: account, IMAGE: folder, NODE: process.execPath },
  })
}
