import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { ensureBinaries } from '../src/index.ts'

let root, server, archive, downloads, progress, cache

function programs(folder, names, script = '') {
  const path = join(root, folder)
  mkdirSync(path, { recursive: true })
  for (const name of names) writeFileSync(join(path, name), `#!/bin/sh\n${script}`, { mode: 0o755 })
  return path
}

const ensure = (env = {}, source = archive) =>
  ensureBinaries({ env: { XDG_CACHE_HOME: root, ...env }, archive: source, report: (line) => progress.push(line) })

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), 'keelson-binaries-'))
  cache = join(root, 'keelson', 'kubernetes-1.34')
  programs('controller-tools/envtest', ['etcd', 'kube-apiserver', 'kubectl'])
  const bytes = execFileSync('tar', ['-czf', '-', '-C', root, 'controller-tools'])
  downloads = 0
  progress = []
  server = createServer((request, response) => {
    downloads++
    response.writeHead(request.url.endsWith('/envtest') ? 200 : 404, { 'content-length': bytes.length }).end(bytes)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const sha512 = createHash('sha512').update(bytes).digest('hex')
  archive = { url: `http://127.0.0.1:${server.address().port}/envtest`, sha512 }
})

afterEach(() => {
  server.close()
  rmSync(root, { recursive: true })
})

test('KUBEBUILDER_ASSETS comes before PATH, and PATH before the cache', async () => {
  const both = ['etcd', 'kube-apiserver']
  const [KUBEBUILDER_ASSETS, PATH] = [programs('assets', both), programs('path', both)]
  programs('keelson/kubernetes-1.34', both)
  expect((await ensure({ KUBEBUILDER_ASSETS, PATH })).etcd).toBe(join(KUBEBUILDER_ASSETS, 'etcd'))
  expect((await ensure({ PATH })).etcd).toBe(join(PATH, 'etcd'))
  expect((await ensure()).etcd).toBe(join(cache, 'etcd'))
  expect(downloads).toBe(0)
})

test('a wrong KUBEBUILDER_ASSETS is an error, not a reason to use something else', async () => {
  const KUBEBUILDER_ASSETS = programs('assets', ['etcd'])
  await expect(ensure({ KUBEBUILDER_ASSETS })).rejects.toThrow(`KUBEBUILDER_ASSETS is ${KUBEBUILDER_ASSETS}`)
})

test('the archive is installed once, with progress', async () => {
  const binaries = await ensure()
  expect(binaries).toMatchObject({ apiServer: join(cache, 'kube-apiserver'), controllerManager: undefined })
  expect(progress.at(-1)).toContain('100%')
  expect(await ensure()).toEqual(binaries)
  expect(downloads).toBe(1)
})

test.each([[[]], [['etcd']]])('concurrent installations all end with the same cache, which held %j', async (left) => {
  if (left.length > 0) programs('keelson/kubernetes-1.34', left)
  const results = await Promise.all(Array.from({ length: 12 }, () => ensure()))
  expect(results).toEqual(Array(12).fill(await ensure()))
  expect(results[0].kubectl).toBe(join(cache, 'kubectl'))
  expect(readdirSync(join(root, 'keelson'))).toEqual(['kubernetes-1.34'])
})

test('the archive is downloaded through the proxy that the environment names', async () => {
  // The server stands in for the proxy, and answers for a host that does not exist.
  server.on('connect', (_, socket) => (socket.write('HTTP/1.1 200 OK\r\n\r\n'), server.emit('connection', socket)))
  for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, new URL(archive.url).origin)
  await ensure({}, { ...archive, url: 'http://releases.invalid/envtest' }).finally(() => vi.unstubAllEnvs())
  expect(downloads).toBe(1)
})

test('an archive with the wrong checksum leaves nothing behind', async () => {
  await expect(ensure({}, { ...archive, sha512: '00' })).rejects.toThrow('does not match its SHA-512 checksum')
  expect(readdirSync(join(root, 'keelson'))).toEqual([])
})

test('conda is preferred, and is held to conda-forge', async () => {
  const source = programs('conda-bin', ['etcd', 'kube-apiserver', 'kube-controller-manager'])
  const PATH = programs('path', ['mamba'], `echo "$@" > "${root}/args"; mkdir -p "$4"; cp -R "${source}" "$4/bin"`)
  expect((await ensure({ PATH })).controllerManager).toBe(join(cache, 'kube-controller-manager'))
  expect(readFileSync(join(root, 'args'), 'utf8')).toContain('--override-channels --channel conda-forge')
  expect(downloads).toBe(0)
})

test('when everything fails, one message gives each cause and each way out', async () => {
  const PATH = programs('path', ['micromamba'], 'exit 3')
  await expect(ensure({ PATH }, { ...archive, url: `${archive.url}-gone` })).rejects.toThrow(
    /micromamba ended with 3[^]*answered 404[^]*KUBEBUILDER_ASSETS[^]*on PATH[^]*conda-forge[^]*envtest archive/,
  )
})
