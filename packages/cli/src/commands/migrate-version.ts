import { hash } from 'node:crypto'
import { type Client, describeResource, KeelsonError, messageOf, sleep, systemClock } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { disownConversion } from '@keelson/webhooks'
import { labelOf, withClient } from '../cluster.ts'
import { CLUSTER_FLAGS, type Command, defineCommand } from '../command.ts'
import { crdsInCluster } from '../import/sources.ts'
import { print, sanitize, warn } from '../output.ts'
import { type Crd, CRDS, storageVersionOf } from '../upgrade/crd.ts'
import { rewrite } from '../upgrade/rewrite.ts'

const WORKERS = 8
const PROGRESS_EVERY_MS = 2000
/** After this many failures the cause is probably common to all objects, such as a conversion webhook that is down. */
const MAX_FAILURES = 20

export const migrateVersion: Command = defineCommand({
  summary: "Rewrite a CRD's objects in its storage version, so that older versions can be removed",
  usage: '<crd>',
  example: 'volumes.example.com',
  details: 'The content of the objects does not change, so no change handler runs. If it is interrupted, run it again.',
  flags: CLUSTER_FLAGS,
  run: ([name = ''], flags) => withClient(flags, (client) => migrate(client, name)),
})

async function migrate(client: Client, given: string): Promise<void> {
  const [crd] = (await crdsInCluster(client, [given])) as [Crd & KubeObject]
  const { name, uid, generation } = crd.metadata
  const version = storageVersionOf(crd) as string
  await untilStoring(client, crd, version)
  const total = await rewriteAll(client, crd, version)

  const crds = client.resource(CRDS)
  const now = await crds.get(name)
  if (now.metadata.uid !== uid || now.metadata.generation !== generation)
    throw new KeelsonError(
      `${name} has changed meanwhile, so its storedVersions stay as they are. Run the command again.`,
    )
  const { resourceVersion } = now.metadata
  const trimmed = await crds
    .subresource('status')
    .patch(name, { metadata: { resourceVersion }, status: { storedVersions: [version] } })
  await disownConversion(client, trimmed, () => true)
  const others = crd.spec.versions.map((one) => one.name).filter((other) => other !== version)
  await print(
    `All ${total} objects of ${name} are stored as ${version}, which is now its only stored version.\n` +
      (others.length > 0 ? `You can remove ${others.join(' and ')} once no client writes through it.\n` : ''),
  )
}

/** The API server takes up a changed CRD a moment after storing it. Its discovery shows a hash of the version in use. */
async function untilStoring(client: Client, { spec }: Crd, version: string): Promise<void> {
  const { group, names } = spec
  const wanted = hash('sha256', `${group}/${version}/${names.kind}`, 'buffer').subarray(0, 8).toString('base64')
  for (let tries = 0; tries < 150; tries++) {
    const { body } = await client.request({ path: `/apis/${group}/${servedVersionOf(spec, version)}` })
    const { resources } = body as { resources: { name: string; storageVersionHash?: string }[] }
    if ((resources.find(({ name }) => name === names.plural)?.storageVersionHash ?? wanted) === wanted) return
    await sleep(systemClock, 200)
  }
  throw new KeelsonError(
    `The API server does not store ${describeResource({ group, ...names })} as ${version} yet. Try again later.`,
  )
}

function servedVersionOf({ versions }: Crd['spec'], storage: string): string | undefined {
  const served = versions.filter((version) => version.served).map(({ name }) => name)
  return served.includes(storage) ? storage : served[0]
}

/** Returns the number of objects. Any that is created meanwhile is stored in the right version from the start. */
async function rewriteAll(client: Client, { spec }: Crd, version: string): Promise<number> {
  const apiVersion = `${spec.group}/${servedVersionOf(spec, version)}`
  const api = client.resource({ apiVersion, plural: spec.names.plural })
  const { items } = await api.list({ metadataOnly: true }).catch((error: unknown) => {
    throw new KeelsonError(
      `${messageOf(error)} If the operator's conversion webhook is not up yet, wait for its rollout.`,
    )
  })
  const queue = items.values()
  let [done, failures] = [0, 0]
  const report = (): void => console.error(`Rewritten ${done} of ${items.length}.`)
  const timer = setInterval(report, PROGRESS_EVERY_MS)
  await Promise.all(
    Array.from({ length: WORKERS }, async () => {
      for (const body of queue) {
        if (failures >= MAX_FAILURES) return
        await rewrite(api, body, apiVersion).then(
          () => done++,
          (error: unknown) => {
            failures++
            warn(sanitize(`${labelOf({ ...body, kind: spec.names.kind })}: ${messageOf(error)}`))
          },
        )
      }
    }),
  )
  clearInterval(timer)
  report()
  if (failures > 0)
    throw new KeelsonError(
      `${items.length - done} objects are not rewritten, so storedVersions stays as it is. Mend the causes above, and run the command again.`,
    )
  return done
}
