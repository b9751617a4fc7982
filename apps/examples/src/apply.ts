import { type ChildManifest, type Client, createApplySet } from 'keelson'

export async function install(client: Client, namespace: string, manifests: ChildManifest[]): Promise<string[]> {
  const set = createApplySet(client, { id: 'monitoring', namespace })
  const { results, failures } = await set.apply(manifests) // set.plan(manifests) writes nothing
  if (failures.length > 0) throw new Error(failures.map(({ error }) => error).join('\n'))
  return results.map(({ action, kind, name }) => `${action} ${kind} ${name}`)
}
