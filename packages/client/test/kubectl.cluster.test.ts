// Gives the same kubeconfigs to the real kubectl and to our client, and compares who the server takes each of them for.

import { createPrivateKey } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { startControlPlane } from '@keelson/control-plane'
import { dump, load } from 'js-yaml'
import { runToEnd, tempFolder, testAccount, testCluster } from 'test-support'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { issue } from './certificates.ts'

const keys = mkdtempSync(join(tmpdir(), 'keelson-chain-'))
const root = issue(keys, 'root', { isAuthority: true })
const middle = issue(keys, 'middle', { issuer: 'root', isAuthority: true })
const leaf = issue(keys, 'leaf', { issuer: 'middle', names: 'IP:127.0.0.1,IP:10.96.0.1,DNS:api.example.com' })
const person = issue(keys, 'person', { issuer: 'middle' })
const rsa = issue(keys, 'rsa', { issuer: 'root', algorithm: 'rsa:2048' })
const edwards = issue(keys, 'edwards', { issuer: 'root', algorithm: 'ed25519' })
const stranger = issue(keys, 'stranger', { isAuthority: true })

let plane
beforeAll(async () => {
  // The plane's own tools go on reaching it by its self-signed certificate, under any other name.
  writeFileSync(join(keys, 'chain.crt'), leaf.cert + middle.cert)
  const sni = `--tls-sni-cert-key=${join(keys, 'chain.crt')},${join(keys, 'leaf.key')}:api.example.com`
  plane = await startControlPlane({
    controllerManager: false,
    apiServerFlags: [sni, `--client-ca-file=${join(keys, 'root.crt')}`],
  })
})
afterAll(async () => (await plane.stop(), rmSync(keys, { recursive: true })))

const WHOAMI = `
  const { createClient } = await import(${JSON.stringify(new URL('../dist/index.js', import.meta.url).href)})
  const client = await createClient()
  const { body } = await client.request({ method: 'POST', path: '/apis/authentication.k8s.io/v1/selfsubjectreviews', body: {} })
  console.log(JSON.stringify({ ...body, namespace: client.defaultNamespace }))
  await client.close()`

/** Both run as processes, in another folder than the kubeconfig's. The result is the user and the namespace, or 'refused'. */
async function ask(tool, folder, { list = ['config'], env: extra = {} } = {}) {
  const own = Object.entries(extra).map(([name, value]) => [name, value.replace('./', `${folder}/`)])
  const env = {
    HOME: tempFolder(),
    KUBECONFIG: list.map((name) => join(folder, name)).join(':'),
    ...Object.fromEntries(own),
  }
  const kubectl = (...args) => runToEnd(plane.info.kubectl, args, { env })
  const { code, stdout } = await (tool === 'kubectl'
    ? kubectl('auth', 'whoami', '-o', 'json')
    : runToEnd(process.execPath, ['--input-type=module', '-e', WHOAMI], { env }))
  if (code !== 0) return 'refused'
  const { status, namespace } = JSON.parse(stdout)
  const theirs = async () =>
    (await kubectl('config', 'view', '--minify', '-o', 'jsonpath={..namespace}')).stdout || 'default'
  return { ...status.userInfo, namespace: namespace ?? (await theirs()) }
}

const b64 = (pem) => Buffer.from(pem).toString('base64')
const config = (user = { token: plane.info.token }, cluster = {}) => ({
  apiVersion: 'v1',
  kind: 'Config',
  'current-context': 'main',
  contexts: [{ name: 'main', context: { cluster: 'c', user: 'u', namespace: 'home' } }],
  clusters: [
    { name: 'c', cluster: { server: plane.info.server, 'certificate-authority-data': b64(plane.info.ca), ...cluster } },
  ],
  users: [{ name: 'u', user }],
})
const yaml = (...args) => dump(config(...args), { skipInvalid: true, lineWidth: -1 })
const under = (ca, more) =>
  yaml(undefined, { 'tls-server-name': 'api.example.com', 'certificate-authority-data': ca && b64(ca), ...more })
const asPerson = (more) => ({
  'client-certificate-data': b64(person.cert + middle.cert),
  'client-key-data': b64(person.key),
  ...more,
})
const asRsa = (key) => yaml({ 'client-certificate-data': b64(rsa.cert), 'client-key-data': b64(key) })
const EXEC = { apiVersion: 'client.authentication.k8s.io/v1', command: './plugin', interactiveMode: 'IfAvailable' }
const plugin = (status, format = JSON.stringify) =>
  `#!/bin/sh\ncat <<'END'\n${format({ apiVersion: EXEC.apiVersion, kind: 'ExecCredential', status })}\nEND\n`
const utf16 = (content) => Buffer.from(`\uFEFF${content}`, 'utf16le')

/** Each row has the user that both tools must be taken for, and a function that makes the files. */
const ROWS = {
  'CRLF and a byte order mark': ['admin', () => `\uFEFF${yaml().replaceAll('\n', '\r\n')}`],
  'a scheme in capitals': ['admin', () => yaml().replace('https://', 'HTTPS://')],
  'CR alone': ['admin', () => yaml().replaceAll('\n', '\r')],
  'UTF-16, little-endian': ['admin', () => utf16(yaml())],
  'UTF-16, big-endian': ['admin', () => utf16(yaml()).swap16()],
  'JSON with tabs': ['admin', () => JSON.stringify(config(), null, '\t')],
  'a directive, comments and a second document': [
    'admin',
    () => `%YAML 1.1\n# mine\n---\n${yaml()}...\n---\nkind: Other\n`,
  ],
  'a second document that is broken': ['admin', () => `${yaml()}---\nusers: [\n`],
  'a repeated key': ['admin', () => `current-context: other\n${yaml()}`],
  'anchors and merge keys': [
    'admin',
    () =>
      `x-base: &base { cluster: c, namespace: merged }\n${yaml().replace(/cluster: c\n.*\n.*namespace: home/, '<<: *base\n      user: u')}`,
  ],
  'yes for true': [
    'admin',
    () =>
      yaml(undefined, { 'certificate-authority-data': undefined, 'insecure-skip-tls-verify': true }).replace(
        'true',
        'yes',
      ),
  ],
  'no for false': [
    'refused',
    () =>
      yaml(undefined, { 'certificate-authority-data': undefined, 'insecure-skip-tls-verify': true }).replace(
        'true',
        'no',
      ),
  ],
  'a date for a name': ['admin', () => yaml().replaceAll('main', '2026-01-01')],
  'base64 in a block of lines': [
    'admin',
    () => yaml(undefined, { 'certificate-authority-data': b64(plane.info.ca).replaceAll(/.{64}/g, '$&\n') }),
  ],
  'no apiVersion or kind': ['admin', () => yaml().replace('apiVersion: v1\nkind: Config\n', '')],
  'empty and null fields': [
    'admin',
    () =>
      yaml(
        { token: plane.info.token, exec: null, as: '', 'as-groups': null, 'client-key': '' },
        { 'proxy-url': '', 'tls-server-name': '', extensions: null },
      ),
  ],
  'unused entries that are incomplete': [
    'admin',
    () => {
      const { contexts, clusters, users, ...rest } = config()
      return dump({
        ...rest,
        contexts: [{ name: 'half', context: { cluster: '', user: '' } }, { name: 'none', context: null }, ...contexts],
        clusters: [{ name: 'half', cluster: {} }, ...clusters],
        users: [{ name: 'half', user: { 'token-file': 'gone' } }, ...users],
      })
    },
  ],
  'a list of files': [
    'admin',
    () => ({
      empty: '',
      'a/config': dump({ ...config({ tokenFile: 'token' }), clusters: null }),
      'a/token': `${plane.info.token}\n`,
      'b/config': yaml(
        { token: 'wrong' },
        { 'certificate-authority-data': undefined, 'certificate-authority': 'ca.crt' },
      ).replace('home', 'away'),
      'b/ca.crt': plane.info.ca,
    }),
    { list: ['missing', 'empty', 'a/config', 'b/config'] },
  ],
  'a slash after the server': ['admin', () => yaml(undefined, { server: `${plane.info.server}/` })],
  'a user in the URL': ['refused', () => yaml(undefined, { server: plane.info.server.replace('//', '//me:secret@') })],
  'the root as the CA': ['admin', () => under(root.cert)],
  'an intermediate as the CA': ['admin', () => under(middle.cert)],
  "the server's own certificate as the CA": ['admin', () => under(leaf.cert)],
  'a bundle with text and a damaged block': [
    'admin',
    () =>
      under(
        `Our CAs\n${stranger.cert}-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n${root.cert.replaceAll('\n', '\r\n')}`,
      ),
  ],
  'another CA': ['refused', () => under(stranger.cert)],
  "no CA, and the root in the system's store": [
    'admin',
    () => ({ config: under(), 'store.pem': root.cert }),
    { env: { SSL_CERT_FILE: './store.pem' } },
  ],
  'no CA, and no root anywhere': ['refused', () => under()],
  "another CA, and the root in the system's store": [
    'refused',
    () => ({ config: under(stranger.cert), 'store.pem': root.cert }),
    { env: { SSL_CERT_FILE: './store.pem' } },
  ],
  'an IP address as the TLS server name': ['admin', () => yaml(undefined, { 'tls-server-name': '10.96.0.1' })],
  'a wrong IP address as the TLS server name': ['refused', () => yaml(undefined, { 'tls-server-name': '10.9.9.9' })],
  'a wrong TLS server name': ['refused', () => yaml(undefined, { 'tls-server-name': 'other.example.com' })],
  'a client certificate with its intermediate': ['person', () => yaml(asPerson())],
  'a certificate and its key in one file': [
    'person',
    () => ({
      config: yaml({ 'client-certificate': 'both.pem', 'client-key': 'both.pem' }),
      'both.pem': person.key + person.cert + middle.cert,
    }),
  ],
  'a PKCS #1 key': ['rsa', () => asRsa(createPrivateKey(rsa.key).export({ type: 'pkcs1', format: 'pem' }))],
  'a key of another certificate': ['refused', () => asRsa(person.key)],
  'an Ed25519 key': [
    'edwards',
    () => yaml({ 'client-certificate-data': b64(edwards.cert), 'client-key-data': b64(edwards.key) }),
  ],
  'a token and a token file': [
    'admin',
    () => ({ config: yaml({ token: 'wrong', tokenFile: 'token' }), token: plane.info.token }),
  ],
  'a token and a token file that is missing': ['admin', () => yaml({ token: plane.info.token, tokenFile: 'gone' })],
  'an exec plugin': ['admin', () => ({ config: yaml({ exec: EXEC }), plugin: plugin({ token: plane.info.token }) })],
  'an exec plugin that prints YAML': [
    'admin',
    () => ({ config: yaml({ exec: EXEC }), plugin: plugin({ token: plane.info.token }, dump) }),
  ],
  'an exec plugin that gives a certificate': [
    'person',
    () => ({
      config: yaml({ exec: EXEC }),
      plugin: plugin({ clientCertificateData: person.cert + middle.cert, clientKeyData: person.key }),
    }),
  ],
  'a missing exec plugin beside a client certificate': ['person', () => yaml(asPerson({ exec: EXEC }))],
  'a missing exec plugin beside a token': ['admin', () => yaml({ token: plane.info.token, exec: EXEC })],
  'impersonation, with names beyond ASCII': [
    'zoë 山',
    () =>
      yaml({
        token: plane.info.token,
        as: 'zoë 山',
        'as-uid': '7',
        'as-groups': ['a, b', 'größe'],
        'as-user-extra': { 'example.com/Scope': ['x', 'é'] },
      }),
  ],
}

test.each(Object.keys(ROWS))('a kubeconfig with %s gives what it gives in kubectl', async (name) => {
  const [expected, make, options] = ROWS[name]
  const made = make()
  const folder = tempFolder(typeof made === 'string' || Buffer.isBuffer(made) ? { config: made } : made)
  const [theirs, ours] = await Promise.all(['kubectl', 'keelson'].map((tool) => ask(tool, folder, options)))
  expect([theirs.username ?? theirs, ours]).toEqual([expected, theirs])
})

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `127.0.0.1:${server.address().port}`
}

test('a proxy with a password, an intermediate CA and impersonated groups give what they give in kubectl', async () => {
  const proxy = createServer().on('connect', ({ headers }, socket) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:p@ss')}`) return void socket.end('HTTP/1.1 407 No\r\n\r\n')
    const upstream = connect(Number(new URL(plane.info.server).port), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    )
    socket
      .on('error', () => {})
      .pipe(upstream.on('error', () => {}))
      .pipe(socket)
  })
  const cluster = {
    'proxy-url': `http://me:p%40ss@${await listen(proxy)}`,
    'tls-server-name': 'api.example.com',
    'certificate-authority-data': b64(middle.cert),
  }
  const folder = tempFolder({
    config: yaml({ token: plane.info.token, as: 'robot', 'as-groups': ['a', 'b'] }, cluster),
  })
  const theirs = await ask('kubectl', folder)
  expect([theirs.groups, await ask('keelson', folder)]).toEqual([['a', 'b', 'system:authenticated'], theirs])
})

test('a server without a scheme is plain HTTP, over which neither tool sends the token', async () => {
  const sent = []
  const server = await listen(
    createServer(({ headers }, response) => (sent.push(headers.authorization), response.writeHead(403).end())),
  )
  const folder = tempFolder({ config: yaml(undefined, { server, 'certificate-authority-data': undefined }) })
  for (const tool of ['kubectl', 'keelson']) {
    await ask(tool, folder)
    expect([tool, ...new Set(sent.splice(0))]).toEqual([tool, undefined])
  }
})

describe.each([
  [
    'wants the secret in the header, and nothing of the client in the body',
    (form, header) => header === `Basic ${btoa('my-id:s.e_c')}` && !form.has('client_id'),
    's.e_c',
  ],
  [
    'wants the secret in the body',
    (form, header) => !header && form.get('client_id') === 'my-id' && form.get('client_secret') === 's.e_c',
    's.e_c',
  ],
  ['has a client without a secret', (form, header) => !header && form.get('client_id') === 'my-id', undefined],
])('an OIDC issuer that %s, and accepts each refresh token once,', (_, accepts, secret) => {
  test('serves us and kubectl in turns from one kubeconfig', async () => {
    // A service account's token is a JWT that the real server accepts, so the issuer hands out those.
    const account = await testAccount(await testCluster(plane.info))
    let serial = 0
    const issuer = `http://${await listen(
      createServer((request, response) => {
        const answer = (status, body) =>
          response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
        void text(request).then((body) => {
          const form = new URLSearchParams(body)
          if (request.method === 'GET') return answer(200, { issuer, token_endpoint: `${issuer}/token` })
          if (!accepts(form, request.headers.authorization)) return answer(401, { error: 'invalid_client' })
          if (form.get('refresh_token') !== `r${serial}`) return answer(400, { error: 'invalid_grant' })
          return answer(200, {
            access_token: 'a',
            token_type: 'Bearer',
            id_token: account.token,
            refresh_token: `r${++serial}`,
          })
        })
      }),
    )}`
    const provider = {
      name: 'oidc',
      config: { 'idp-issuer-url': issuer, 'client-id': 'my-id', 'client-secret': secret, 'refresh-token': 'r0' },
    }
    const folder = tempFolder({ config: yaml({ 'auth-provider': provider }) })
    for (const tool of ['keelson', 'kubectl', 'keelson']) {
      const file = load(readFileSync(join(folder, 'config'), 'utf8'))
      file.users[0].user['auth-provider'].config['id-token'] = `a.${btoa('{"exp":100}').replaceAll('=', '')}.c`
      writeFileSync(join(folder, 'config'), dump(file))
      expect([tool, (await ask(tool, folder)).username]).toEqual([tool, account.user])
    }
    expect(serial).toBe(3)
  })
})
