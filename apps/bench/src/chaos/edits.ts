// Simulates users, who create, edit, delete and re-create objects, and damage children. Their requests bypass the fault
// proxies.

import { setTimeout } from 'node:timers/promises'
import { ApiError, type Client, ConnectionError, DiscoveryError } from 'keelson'
import { valueAt } from 'keelson/diff'
import { append } from './ledger.ts'
import { FAR, HOME, OPERATOR, THINGS } from './model.ts'
import type { Random } from './random.ts'

export interface Editor {
  readonly tally: ReadonlyMap<string, number>
  storm(until: number): Promise<void>
}

export function createEditor(client: Client, ledger: string, names: readonly string[], random: Random): Editor {
  const [things, configMaps] = [client.resource(THINGS), client.resource('v1/configmaps')]
  const tally = new Map<string, number>()
  const home = { namespace: HOME }
  let color = 0

  const create = (name: string): Promise<unknown> =>
    things.create({ metadata: { name, ...home }, spec: { size: random.below(3), color: ++color, extra: true } })
  const edit = (name: string, spec: object): Promise<unknown> => things.patch(name, { spec }, home)

  async function remove(api: typeof things, name: string, namespace: string): Promise<void> {
    const { uid } = (await api.get(name, { namespace })).metadata
    append(ledger, { what: 'deleting', uid })
    await api.delete(name, { namespace, preconditions: { uid } })
  }

  const ACTS: Readonly<Record<string, (name: string) => Promise<unknown>>> = {
    create,
    resize: (name) => edit(name, { size: random.below(3) }),
    recolor: (name) => edit(name, { color: ++color }),
    'edit all': (name) => edit(name, { size: random.below(3), color: ++color, extra: random.below(2) === 0 }),
    delete: (name) => remove(things, name, HOME),
    async 're-create'(name): Promise<void> {
      await remove(things, name, HOME)
      for (let tries = 0; tries < 20 && (await things.find(name, home)); tries++) await setTimeout(20)
      await create(name)
    },
    // The deletion meets the write of the finalizer, or the first steps of the creation.
    async 'delete during creation'(name): Promise<void> {
      const created = await things.create({
        metadata: { generateName: `${name}-`, ...home },
        spec: { size: 0, color: 0, extra: false },
      })
      const { uid } = created.metadata
      await setTimeout(random.below(30))
      append(ledger, { what: 'deleting', uid })
      await things.delete(created, { preconditions: { uid } })
    },
    'delete a child': (name) =>
      random.below(2) ? remove(configMaps, `${name}-far`, FAR) : remove(configMaps, `${name}-owned`, HOME),
    'edit a child': (name) => configMaps.patch(`${name}-far`, { data: { size: 'damaged' } }, { namespace: FAR }),
    'unlabel a child': (name) => configMaps.patch(`${name}-owned`, { metadata: { labels: null } }, home),
    // As `kubectl replace` does with a plain manifest, this removes the label and the mark.
    async 'replace a child'(name): Promise<void> {
      const { managedFields = [], resourceVersion } = (await configMaps.get(`${name}-far`, { namespace: FAR })).metadata
      // A restored child that is replaced before its repair has no trace of the operator, and is then someone else's.
      if (!managedFields.some((entry) => String(valueAt(entry, 'manager')).startsWith(OPERATOR))) return
      const metadata = { name: `${name}-far`, namespace: FAR, resourceVersion }
      await configMaps.replace({ metadata, data: { size: 'replaced' } }, { fieldManager: 'kubectl-replace' })
    },
    // As a backup tool does, this makes a new object with the old metadata and older content.
    async 'restore a child'(name): Promise<void> {
      const [child, namespace] = random.below(2) ? [`${name}-far`, FAR] : [`${name}-owned`, HOME]
      const { labels, annotations, ownerReferences } = (await configMaps.get(child, { namespace })).metadata
      const parent = (await things.get(name, home)).metadata
      // A child that came back after its parent's cleanup would be nobody's.
      if (parent.deletionTimestamp || labels?.[`${OPERATOR}/parent`] !== parent.uid) return
      await remove(configMaps, child, namespace)
      const metadata = { name: child, namespace, labels, annotations, ownerReferences }
      await configMaps.create({ metadata, data: { size: 'restored' } }, { fieldManager: 'restore' })
    },
    // The copy has the labels and annotations of a child, but the operator must not treat it as a child.
    async 'copy a child'(name): Promise<void> {
      const { labels, annotations } = (await configMaps.get(`${name}-far`, { namespace: FAR })).metadata
      await configMaps.create({ metadata: { name: `${name}-copy`, namespace: FAR, labels, annotations } })
    },
  }
  const acts = [
    ...Object.keys(ACTS),
    ...Array.from({ length: 6 }, () => ['create', 'resize', 'recolor', 'edit all']).flat(),
  ]

  async function act(what: string, name: string): Promise<void> {
    try {
      await ACTS[what]?.(name)
      tally.set(what, (tally.get(what) ?? 0) + 1)
    } catch (error) {
      // An edit may fail because the object's state does not allow it, or because the API server is down.
      if (!(error instanceof ApiError || error instanceof ConnectionError || error instanceof DiscoveryError))
        throw error
    }
  }

  return {
    tally,
    async storm(until): Promise<void> {
      const [order, length] = [random.shuffle(names), until - Date.now()]
      while (Date.now() < until) {
        // The set of edited objects shrinks over time. So each object gets its last edit while faults are still being
        // injected, and no later edit can hide a lost edit.
        const name = random.pick(order.slice(0, 1 + (order.length * (until - Date.now())) / length)) as string
        for (let burst = random.below(4); burst >= 0; burst--) {
          await act(random.pick(acts) as string, name)
          await setTimeout(random.below(60))
        }
      }
    },
  }
}
