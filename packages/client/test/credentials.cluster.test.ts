import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { delimiter, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { startControlPlane } from '@keelson/control-plane'
import { dump } from 'js-yaml'
import {
  failureOf,
  jumpingClock,
  tempFolder,
  testAccount,
  testClient,
  testCluster,
  testProxy,
  WIDGETS,
} from 'test-support'
import { describe, expect, inject, onTestFinished, test, vi } from 'vitest'
import { ConfigError } from '../src/index.ts'

const plane = inject('plane')

function configOf(user, cluster = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'main',
    contexts: [{ name: 'main', context: { cluster: 'c', user: 'u', namespace: 'home' } }],
    clusters: [{ name: 'c', cluster: { server: plane.server, 'certificate-authority': 'ca.crt', ...cluster } }],
    users: [{ name: 'u', user }],
  }
}

/** A folder with a kubeconfig and the files that it names. */
function folderFor(user, files = {}, cluster = {}) {
  const folder = tempFolder({ 'ca.crt': plane.ca, config: dump(configOf(user, cluster)), ...files })
  return { folder, kubeconfig: join(folder, 'config') }
}

const userOf = async (client) => (await client.resource('selfsubjectreviews').create({})).status.userInfo
const nameOf = async (client) => (await userOf(client)).username

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `http://127.0.0.1:${server.address().port}`
}

function withEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

describe('kubeconfigs', () => {
  const yaml = dump(configOf({ token: plane.token }))

  test('may have a line end after the token', async () => {
    expect(await nameOf(await testClient({ kubeconfig: folderFor({ token: `${plane.token}\n` }).kubeconfig }))).toBe(
      'admin',
    )
  })

  test('in a list are merged: the first definition wins, and missing or empty files are skipped', async () => {
    const { clusters, ...first } = configOf({ tokenFile: 'token' })
    const other = { name: 'other', context: { cluster: 'c', user: 'u', namespace: 'away' } }
    const second = { ...configOf({ token: 'wrong' }), clusters, contexts: [other], 'current-context': 'other' }
    const folder = tempFolder({
      empty: '',
      'a/config': dump(first),
      'a/token': plane.token,
      'b/config': dump(second),
      'b/ca.crt': plane.ca,
    })
    withEnv({
      KUBECONFIG: ['missing', 'empty', 'a/config', 'b/config'].map((name) => join(folder, name)).join(delimiter),
    })
    const client = await testClient({ kubeconfig: undefined })
    expect([await nameOf(client), client.defaultNamespace]).toEqual(['admin', 'home'])
    expect((await testClient({ kubeconfig: undefined, context: 'other' })).defaultNamespace).toBe('away')
  })

  test('can impersonate a user with groups, a uid and extras', async () => {
    const as = {
      as: 'robot',
      'as-uid': '7',
      'as-groups': ['a', 'b'],
      'as-user-extra': { 'example.com/scope': ['x', 'y'] },
    }
    expect(await userOf(await testClient({ kubeconfig: folderFor({ token: plane.token, ...as }).kubeconfig }))).toEqual(
      {
        username: 'robot',
        uid: '7',
        groups: ['a', 'b', 'system:authenticated'],
        extra: { 'example.com/scope': ['x', 'y'] },
      },
    )
  })

  test('can name a proxy and a TLS server name', async () => {
    const tunnels = []
    const proxy = createServer().on('connect', (request, socket) => {
      tunnels.push(request.url)
      const upstream = connect(Number(new URL(plane.server).port), '127.0.0.1', () =>
        socket.write('HTTP/1.1 200 OK\r\n\r\n'),
      )
      socket
        .on('error', () => {})
        .pipe(upstream.on('error', () => {}))
        .pipe(socket)
    })
    const cluster = { 'proxy-url': await listen(proxy), 'tls-server-name': 'kubernetes.default' }
    expect(
      await nameOf(await testClient({ kubeconfig: folderFor({ token: plane.token }, {}, cluster).kubeconfig })),
    ).toBe('admin')
    expect(tunnels).toContain(new URL(plane.server).host)
  })

  test.each([
    ['no credentials', {}, {}, 'does not connect anonymously'],
    ['an empty token file', { tokenFile: 'token' }, { token: '\n' }, 'does not connect anonymously'],
    ['a missing token file', { tokenFile: 'gone' }, {}, 'gone: it does not exist'],
    ['half a certificate pair', { 'client-certificate': 'ca.crt' }, {}, 'no usable pair'],
    ['a missing plugin', { exec: { command: './gone', installHint: 'Get it from us.' } }, {}, 'Get it from us.'],
    ['a retired provider', { 'auth-provider': { name: 'gcp' } }, {}, 'exec plugin'],
    ['broken YAML', {}, { config: 'users:\n- user: {token: canary\n  x: [' }, 'not YAML near line'],
    ['other text', {}, { config: 'canary' }, 'not a YAML mapping'],
    [
      'an unknown context',
      {},
      { config: yaml.replace('current-context: main', 'current-context: mian') },
      "Did you mean 'main'?",
    ],
    ['an undefined user', {}, { config: yaml.replace('user: u', 'user: nobody') }, "the user 'nobody'"],
    [
      'a password in the URL',
      {},
      { config: yaml.replace('https://', 'https://me:canary@') },
      'holds a user or password',
    ],
    ['a server that is no URL', {}, { config: yaml.replace('https://', '') }, 'is not a URL'],
  ])('with %s get one clear error that quotes no secret', async (_, user, files, message) => {
    const error = await failureOf(testClient({ kubeconfig: folderFor(user, files).kubeconfig }))
    expect(error).toBeInstanceOf(ConfigError)
    expect(error.message).toContain(message)
    expect(error.message).not.toContain('canary')
  })

  test('whose CA does not vouch for the server, or whose token it refuses, say so', async () => {
    const failure = async (token, cluster) =>
      (await failureOf(nameOf(await testClient({ kubeconfig: folderFor({ token }, {}, cluster).kubeconfig })))).message
    expect(await failure(plane.token, { 'certificate-authority': '' })).toContain('Check the certificate authority')
    expect(await failure('canary')).toMatch(/^(?!.*canary).*refuses the credentials from context 'main'/)
  })
})

test("a Pod's token is read again every minute and on a 401, and a watch loses nothing meanwhile", async () => {
  const cluster = await testCluster()
  const { admin, namespace, create } = cluster
  const proxy = await testProxy()
  const [first, second] = [await testAccount(cluster), await testAccount(cluster)]
  await second.grant(['list', 'watch'])
  const anchor = await admin.resource('secrets').create({ metadata: { name: 'anchor', namespace } })
  const bound = await second.issueToken({ boundObjectRef: { apiVersion: 'v1', kind: 'Secret', name: 'anchor' } })
  const folder = tempFolder({ 'ca.crt': plane.ca, namespace, first: `${first.token}\n`, bound, fresh: second.token })
  const mount = (name) => (
    symlinkSync(name, join(folder, 'next')),
    renameSync(join(folder, 'next'), join(folder, 'token'))
  )
  mount('first')
  withEnv({
    KUBECONFIG: '',
    HOME: folder,
    KUBERNETES_SERVICE_HOST: '127.0.0.1',
    KUBERNETES_SERVICE_PORT: new URL(proxy.server).port,
  })
  const clock = jumpingClock()
  const client = await testClient({ kubeconfig: undefined, serviceAccountDir: folder, clock })

  mount('bound')
  expect([await nameOf(client), client.defaultNamespace]).toEqual([first.user, namespace])
  clock.jump(60_000)
  expect(await nameOf(client)).toBe(second.user)

  const next = client.resource(WIDGETS).watch({ namespace }).next()
  await expect.poll(() => proxy.count('watch')).toBe(1)
  proxy.stallOpen('watch')
  await admin.resource('secrets').delete(anchor)
  const withBound = await testClient({ kubeconfig: folderFor({ token: bound }).kubeconfig })
  await expect.poll(() => withBound.request({ path: '/version' }).catch(({ code }) => code)).toBe(401)
  mount('fresh')
  await create('w')
  proxy.cutOpen('watch')
  expect((await next).value.object.metadata.name).toBe('w')
  expect(proxy.count(({ status }) => status === 401)).toBe(1)
})

describe('an exec plugin', () => {
  /** It notes each run, and then does what the file `mode` says. */
  function plugin(cluster = {}, files = {}) {
    const script = '#!/bin/sh\ncd "$(dirname "$0")"\necho "$1 $EXTRA $KUBERNETES_EXEC_INFO" >> runs\n. ./mode\n'
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: './plugin',
      args: ['arg'],
      env: [{ name: 'EXTRA', value: 'extra' }],
      provideClusterInfo: true,
    }
    const { folder, kubeconfig } = folderFor({ exec }, { plugin: script, ...files }, cluster)
    const act = (command) => writeFileSync(join(folder, 'mode'), command)
    const answer = (status) => act(`cat <<'END'\n${JSON.stringify({ kind: 'ExecCredential', status })}\nEND`)
    return { kubeconfig, act, answer, runs: () => readFileSync(join(folder, 'runs'), 'utf8').trim().split('\n') }
  }
  const fifty = (client) =>
    Promise.all(Array.from({ length: 50 }, () => nameOf(client).catch(({ message }) => message))).then((all) => [
      ...new Set(all),
    ])

  test('runs once a refresh, for a certificate, a token, a failure and a hang alike', async () => {
    const keys = tempFolder()
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=certified -keyout key.pem -out cert.pem'
    execFileSync('openssl', request.split(' '), { cwd: keys, stdio: 'ignore' })
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => readFileSync(join(keys, name), 'utf8'))
    const own = await startControlPlane({
      controllerManager: false,
      apiServerFlags: [`--client-ca-file=${join(keys, 'cert.pem')}`],
    })
    onTestFinished(() => own.stop())
    const [cluster, files] = [{ server: own.info.server }, { 'ca.crt': own.info.ca }]
    const stored = folderFor({ 'client-certificate-data': btoa(cert), 'client-key': 'key' }, { ...files, key }, cluster)
    expect(await nameOf(await testClient({ kubeconfig: stored.kubeconfig }))).toBe('certified')

    const { kubeconfig, act, answer, runs } = plugin(cluster, files)
    const clock = jumpingClock()
    const inAnHour = () => new Date(clock.now() + 3_600_000).toISOString()
    answer({ clientCertificateData: cert, clientKeyData: key, expirationTimestamp: inAnHour() })
    const client = await testClient({ kubeconfig, clock, loginTimeout: '2s' })
    expect([await fifty(client), runs().length]).toEqual([['certified'], 1])
    expect(runs()[0]).toMatch(/^arg extra .*"interactive":false.*"server":"https/)

    const turns = [
      [() => answer({ token: own.info.token, expirationTimestamp: inAnHour() }), 'admin'],
      [() => act('echo canary; exit 3'), "The credential plugin './plugin' ended with 3"],
      [() => act('exec sleep 600'), 'Getting credentials took more than 2s'],
      [() => answer({ token: own.info.token }), 'admin'],
    ]
    for (const [index, [prepare, outcome]] of turns.entries()) {
      clock.jump(3_600_000)
      prepare()
      expect([await fifty(client), runs().length]).toEqual([[expect.stringContaining(outcome)], index + 2])
    }
  })

  test('is run again, once, when its token is refused', async () => {
    const { kubeconfig, answer, runs } = plugin()
    answer({ token: 'revoked' })
    const client = await testClient({ kubeconfig })
    answer({ token: plane.token })
    await Promise.all(Array.from({ length: 50 }, () => client.request({ path: '/api' })))
    expect(runs()).toHaveLength(2)
  })
})

test('an expired OIDC token is refreshed once, with the client secret and the newest refresh token', async () => {
  // A service account's token is a JWT that the real server accepts, so the issuer hands out those.
  const account = await testAccount(await testCluster())
  const grants = []
  const issuer = await listen(
    createServer((request, response) => {
      if (request.method === 'GET') return void response.end(JSON.stringify({ token_endpoint: `${issuer}/token` }))
      return void text(request).then((body) => {
        grants.push([new URLSearchParams(body).get('refresh_token'), request.headers.authorization])
        response.end(JSON.stringify({ id_token: account.token, refresh_token: 'second' }))
      })
    }),
  )
  const config = {
    'idp-issuer-url': issuer,
    'client-id': 'id',
    'client-secret': 'secret',
    'refresh-token': 'first',
    'id-token': `a.${btoa('{"exp":1}')}.c`,
  }
  const clock = jumpingClock()
  const client = await testClient({
    kubeconfig: folderFor({ 'auth-provider': { name: 'oidc', config } }).kubeconfig,
    clock,
  })
  clock.jump(120_000)
  expect([await nameOf(client), await nameOf(client)]).toEqual([account.user, account.user])
  expect(grants).toEqual([['first', `Basic ${btoa('id:secret')}`]])
  clock.jump(3_600_000)
  await client.request({ path: '/api' })
  expect(grants.map(([token]) => token)).toEqual(['first', 'second'])
})

test("a login may give a user name and a password, and may skip the check of the server's certificate", async () => {
  const proxy = await testProxy()
  const clientWith = (more) =>
    testClient({
      kubeconfig: undefined,
      login: () => ({ server: proxy.server, username: 'ada', password: 'p:ss', ...more }),
    })
  const errorWith = (more) =>
    failureOf(clientWith(more).then((client) => client.resource('v1/namespaces').get('default')))
  expect([(await errorWith({})).message, proxy.requests]).toEqual([expect.stringMatching(/certificate/), []])
  // The API server has not accepted passwords since 1.19, although a proxy in front of it may.
  await errorWith({ insecure: true })
  expect(proxy.requests[0].headers.authorization).toBe(`Basic ${btoa('ada:p:ss')}`)
})
