// Reads CRDs from files and from a cluster.

import { existsSync } from 'node:fs'
import { type Client, KeelsonError } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { manifestsInFile } from '@keelson/testing/internal'
import { CRDS } from '../upgrade/crd.ts'

export function isFileName(source: string): boolean {
  return /[/\\]|\.(ya?ml|json)$/i.test(source) || existsSync(source)
}

export async function crdsInFile(file: string): Promise<unknown[]> {
  const crds = (await manifestsInFile(file)).filter((one) => valueAt(one, 'kind') === 'CustomResourceDefinition')
  if (crds.length === 0) throw new KeelsonError(`${file} holds no CustomResourceDefinition.`)
  return crds
}

export function crdsInCluster(client: Client, names: readonly string[]): Promise<unknown[]> {
  return Promise.all(
    names.map(async (name) => {
      const { plural, group } = await client.discovery.find(name)
      const crd = group.includes('.') ? await client.resource(CRDS).find(`${plural}.${group}`) : undefined
      if (!crd) throw new KeelsonError(`${name} is not defined by a CRD. The built-in kinds are in keelson/kinds.`)
      return crd
    }),
  )
}
