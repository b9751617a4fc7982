import { readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { installCrd, launch, runToEnd, tempFolder, testCluster } from 'test-support'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Database } from '../src/database.ts'
import { startPostgres, unavailable } from './server.ts'

const COMMAND = join(import.meta.dirname, '../node_modules/keelson/bin/keelson.js')
const NEW_YEAR = '0 0 1 1 *'
let postgres

async function setup() {
  const { admin, plane, namespace } = await testCluster()
  await installCrd(admin, Database.crd())
  const backups = tempFolder()
  const env = {
    ...postgres.env,
    PATH: [postgres.bin, process.env.PATH].join(delimiter),
    BACKUP_FOLDER: backups,
    KUBECONFIG: plane.kubeconfig,
    KEELSON_SIGNING_KEYS: 'a-key-for-this-test-only',
  }
  const options = { env, cwd: join(import.meta.dirname, '..') }
  const [databases, secrets] = [admin.resource(Database), admin.resource('v1/secrets')]
  const at = (name) => ({ metadata: { name, namespace } })
  const shown = async (type, name = 'orders') =>
    (await databases.get(at(name))).status?.conditions?.find((condition) => condition.type === type)
  async function loginOf(name = 'orders') {
    const { data } = await secrets.get(at(`${name}-login`))
    return { user: atob(data.username), password: atob(data.password), database: atob(data.database) }
  }
  return {
    databases,
    secrets,
    backups,
    env,
    at,
    shown,
    loginOf,
    start: () => launch(process.execPath, [COMMAND, 'run', '--standalone', '-v', '-n', namespace], options),
    keelson: (...args) => runToEnd(process.execPath, [COMMAND, ...args, '-n', namespace], options),
    events: async () => (await admin.resource('v1/events').list({ namespace })).items,
    create: async (spec = {}, name = 'orders') => {
      await databases.waitFor(await databases.create({ ...at(name), spec }), 'Ready')
      return loginOf(name)
    },
  }
}

const canLogIn = (login) =>
  postgres.query('SELECT 1', login).then(
    () => true,
    (error) => error.message,
  )

// CI must not pass without these tests.
describe.skipIf(unavailable && !process.env.CI)('on a real PostgreSQL', () => {
  beforeAll(async () => {
    postgres = await startPostgres()
  }, 600_000)
  afterAll(() => postgres?.stop())

  test("a Database gets a login that opens no other's database, and whose password is only in its Secret", async () => {
    const { start, create, databases, at, events } = await setup()
    const operator = start()
    const [login, other] = await Promise.all([create(), create({}, 'users')])
    await postgres.query('CREATE TABLE orders (id int)', login)
    expect(await canLogIn({ ...other, database: login.database })).toContain('permission denied')
    const everywhere = JSON.stringify([
      await databases.get(at('orders')),
      await events(),
      operator.stderr,
      postgres.log,
    ])
    expect(everywhere).toContain(`ALTER ROLE \\"${login.user}\\" PASSWORD`)
    for (const form of [login.password, btoa(login.password)]) expect(everywhere).not.toContain(form)
  })

  test('the password changes on its schedule and on demand, and follows a Secret that was replaced during a crash', async () => {
    const { start, create, databases, secrets, at, loginOf, shown, keelson } = await setup()
    const operator = start()
    let login = await create()
    async function expectNewPassword() {
      const old = login
      await expect.poll(() => canLogIn(old)).toContain('password authentication failed')
      await expect.poll(async () => canLogIn((login = await loginOf()))).toBe(true)
    }
    const soon = new Date(Date.now() + 8000)
    const rotatePassword = `${soon.getUTCSeconds()} ${soon.getUTCMinutes()} * * * *`
    await databases.patch(at('orders'), { spec: { rotatePassword } })
    await expectNewPassword()
    await expect.poll(() => shown('Rotated')).toMatchObject({ status: 'True' })
    await keelson('trigger', 'databases.postgres.example.com/orders', 'rotate')
    await expectNewPassword()
    operator.kill('SIGKILL')
    await operator.ended
    await secrets.delete(at('orders-login'))
    start()
    await expectNewPassword()
  })

  test("someone else's Secret is neither used nor rotated", async () => {
    const { start, databases, secrets, at, shown } = await setup()
    const theirs = await secrets.create({ ...at('orders-login'), stringData: { password: 'theirs' } })
    start()
    await databases.create({ ...at('orders'), spec: { rotatePassword: '* * * * * *' } })
    await expect.poll(async () => (await shown('Rotated'))?.message).toContain("someone else's")
    expect([(await shown('Ready')).status, await secrets.get(theirs)]).toEqual(['False', theirs])
  })

  test('a backup waits for its window, and holds the data', async () => {
    const { start, create, databases, at, shown, keelson, backups } = await setup()
    start()
    const month = ((new Date().getUTCMonth() + 6) % 12) + 1
    const login = await create({ backupWindow: { opens: `0 0 1 ${month} *` } })
    await postgres.query("CREATE TABLE orders AS SELECT 'a crate of figs' AS item", login)
    await keelson('trigger', 'databases.postgres.example.com/orders', 'backup')
    await expect.poll(async () => (await shown('BackedUp'))?.message).toContain("waits for the window 'window'")
    expect(readdirSync(backups)).toEqual([])

    await databases.patch(at('orders'), { spec: { backupWindow: { opens: NEW_YEAR, lastsMinutes: 600_000 } } })
    const { status } = await databases.waitFor(at('orders'), (body) => body.status.lastBackup)
    const restored = await runToEnd(join(postgres.bin, 'pg_restore'), ['--file=-', join(backups, status.lastBackup)])
    expect(restored.stdout).toContain('a crate of figs')
    await expect.poll(() => shown('BackedUp')).toMatchObject({ status: 'True', reason: 'Succeeded' })
  })

  test('a deletion drops nothing until it is approved, across a crash and in the foreground', async () => {
    const { start, create, databases, secrets, at, shown, keelson, loginOf } = await setup()
    const operator = start()
    const login = await create()
    await databases.delete(at('orders'), { propagationPolicy: 'Foreground' })
    await expect.poll(() => shown('Dropped')).toMatchObject({ reason: 'Waiting' })
    operator.kill('SIGKILL')
    await operator.ended
    start()
    const { stdout } = await keelson('status', '--kind', 'databases.postgres.example.com')
    expect([stdout, await canLogIn(await loginOf())]).toEqual([expect.stringContaining("the approval 'drop'"), true])

    expect((await keelson('approve', 'databases.postgres.example.com/orders', 'drop')).code).toBe(0)
    await databases.waitFor(at('orders'), (body) => !body)
    const left = `SELECT datname FROM pg_database WHERE datname = '${login.database}' UNION SELECT rolname FROM pg_roles WHERE rolname = '${login.user}'`
    expect(await postgres.query(left)).toEqual([])
    await expect(secrets.get(at('orders-login'))).rejects.toMatchObject({ code: 404 })
  })
})
