// Lists an object's children for `keelson explain`, in the order of their dependencies.

import { readinessOf } from '@keelson/apply'
import { dependenciesIn, markOf, openApplySet, pathOf, refOf } from '@keelson/apply/internal'
import type { KubeObject } from '@keelson/client'
import type { Client, Inventory } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import type { State } from '@keelson/progress'
import { labelOf } from '../cluster.ts'
import { asTree } from '../tree.ts'

interface ChildLine {
  readonly text: string
  /** How far the line is indented in the tree. */
  readonly depth: number
}

function labelAt(path: string): string {
  const [, kind, namespace, name] = path.split('/')
  return labelOf({ kind, metadata: { namespace, name } })
}

/** Whoever can edit the object can write anything in its state. */
function waitsIn({ waiting }: Partial<Inventory> = {}): Map<string, string[]> {
  const entries: readonly unknown[] = Array.isArray(waiting) ? waiting : []
  return new Map(entries.map((entry) => [String(valueAt(entry, 'child')), [valueAt(entry, 'for')].flat().map(String)]))
}

export async function childrenOf(client: Client, name: string, state: State, owner: KubeObject): Promise<ChildLine[]> {
  const lines: ChildLine[] = []
  for (const [id, { children }] of Object.entries(state.generate)) {
    const inventory = { read: async () => children, write: async (): Promise<void> => {} }
    const found = await openApplySet(client, { id, name, owner, inventory }).list()
    const existing = new Map(found.map((child) => [pathOf(refOf(child)), child]))
    const waits = waitsIn(owner.metadata.deletionTimestamp ? undefined : children)
    const branches = [...new Set([...existing.keys(), ...waits.keys()])].map((path) => ({
      path,
      dependsOn: waits.get(path) ?? dependenciesIn(markOf(name, existing.get(path))),
    }))
    for (const { path, depth } of asTree(branches)) {
      const [child, awaited] = [existing.get(path), waits.get(path)?.map(labelAt).join(', ')]
      const { ready, message } = readinessOf(child)
      const remarks = [
        child && !ready ? `not ready: ${message}` : [],
        awaited ? `its ${child ? 'update' : 'creation'} waits for ${awaited}` : [],
      ].flat()
      lines.push({ depth, text: labelAt(path) + remarks.map((remark) => ` (${remark})`).join('') })
    }
    if (!found.isComplete) lines.push({ depth: 0, text: `of '${id}' may be missing here, as not all could be listed` })
  }
  return lines
}
