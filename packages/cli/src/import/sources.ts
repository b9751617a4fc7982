// Reads CRDs from files and from a cluster.

import { existsSync, statSync } from 'node:fs'
import { flatten } from '@keelson/apply/internal'
import { readText } from '@keelson/client/internal'
import { type Client, KeelsonError, messageOf } from '@keelson/contracts'
import { valueAt } from '@keelson/diff'
import { CORE_SCHEMA, loadAll, mergeTag } from 'js-yaml'

const CRDS = 'apiextensions.k8s.io/v1/customresourcedefinitions'

export function isFileName(source: string): boolean {
  return /[/\\]|\.(ya?ml|json)$/i.test(source) || existsSync(source)
}

export async function crdsInFile(file: string): Promise<unknown[]> {
  if (/^https?:/.test(file)) throw new KeelsonError(`${file} is a URL. Download it, and name the file.`)
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory())
    throw new KeelsonError(`${file} is a folder. Name its files, as in ${file}/*.yaml.`)
  const text = await readText(file, 'the file')
  let documents: unknown[]
  try {
    documents = loadAll(text, { json: true, schema: CORE_SCHEMA.withTags(mergeTag) })
  } catch (error) {
    const advice = text.includes('{{') ? ' If it is a Helm template, import the output of helm template.' : ''
    throw new KeelsonError(`${file} is not valid YAML: ${messageOf(error).split('\n')[0]}.${advice}`)
  }
  const crds = flatten(documents)
    .map(({ manifest }) => manifest)
    .filter((one) => valueAt(one, 'kind') === 'CustomResourceDefinition')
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
