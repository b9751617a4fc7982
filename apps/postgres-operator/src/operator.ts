import { randomBytes } from 'node:crypto'
import { child, childName, createOperator, PermanentError } from 'keelson'
import { Secret } from 'keelson/kinds'
import { Database } from './database.ts'
import { backUp, createDatabase, createRole, databaseNameOf, drop, setPassword } from './postgres.ts'

const NAME = 'postgres.example.com'
const operator = createOperator({ name: NAME, signing: { keys: process.env.KEELSON_SIGNING_KEYS } })

const newPassword = (): string => randomBytes(24).toString('base64url')
const secretNameOf = (name: string): string => childName(name, 'login')

operator.on.create(Database, { id: 'provision', condition: 'Provisioned' }, async ({ name, namespace, step }) => {
  await step('role', () => createRole(databaseNameOf(namespace, name)))
  await step('database', () => createDatabase(databaseNameOf(namespace, name)))
})

// The Secret is the only place that holds the password, and this handler makes PostgreSQL follow it. So a crash at any
// point loses nothing, and a rotation is just an edit of the Secret.
operator.on.generate(Database, { id: 'login', kinds: [Secret] }, async ({ name, namespace, children, pending }) => {
  if (pending.some(({ kind }) => kind === 'create')) return undefined
  const [database, secret] = [databaseNameOf(namespace, name), secretNameOf(name)]
  const stored = children.get(Secret, secret)
  if (stored) {
    const password = Buffer.from(stored.data?.password ?? '', 'base64').toString()
    if (!password) throw new PermanentError(`The Secret ${secret} has no password. Set one, or delete the Secret.`)
    await setPassword(database, password)
  }
  const { PGHOST: host = 'localhost', PGPORT: port = '5432' } = process.env
  const stringData = { host, port, database, username: database, password: newPassword() }
  const login = Secret.manifest({ metadata: { name: secret }, type: 'kubernetes.io/basic-auth', stringData })
  return {
    // Applications keep their login for as long as a deletion waits for its approval.
    children: [child(login, { createOnly: true, outlastsCleanup: true })],
    status: { database, secret },
    ready: stored !== undefined,
  }
})

operator.on.timer(
  Database,
  {
    id: 'rotate',
    cron: ({ spec }) => spec.rotatePassword,
    timeZone: ({ spec }) => spec.timeZone,
    condition: 'Rotated',
  },
  async ({ name, namespace, uid, client }) => {
    const secrets = client.resource(Secret)
    const secret = await secrets.get(secretNameOf(name), { namespace })
    if (secret.metadata.labels?.[`${NAME}/parent`] !== uid)
      throw new Error(`The Secret ${secret.metadata.name} is someone else's, so it is left alone.`)
    const { resourceVersion } = secret.metadata
    await secrets.patch(secret, { metadata: { resourceVersion }, stringData: { password: newPassword() } })
  },
)

// The timer is due when the window opens. The wait keeps a retry, a missed run or `keelson trigger` inside it too.
operator.on.timer(
  Database,
  {
    id: 'backup',
    cron: ({ spec }) => spec.backupWindow?.opens,
    timeZone: ({ spec }) => spec.timeZone,
    condition: 'BackedUp',
    timeout: '6h',
    concurrency: { limit: 2 },
  },
  async ({ name, namespace, spec: { backupWindow, timeZone }, wait, step, patch }) => {
    if (backupWindow)
      await wait.window('window', { cron: backupWindow.opens, lasts: `${backupWindow.lastsMinutes}m`, timeZone })
    const lastBackup = await step('dump', ({ started, signal }) =>
      backUp(databaseNameOf(namespace, name), started, signal),
    )
    patch.merge({ status: { lastBackup } })
  },
)

operator.on.delete(Database, { id: 'drop', condition: 'Dropped' }, async ({ name, namespace, wait, step }) => {
  await wait.approval('drop')
  await step('drop', () => drop(databaseNameOf(namespace, name)))
})

export default operator
