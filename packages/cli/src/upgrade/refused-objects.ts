// Finds the objects in a cluster that the new release would refuse. Three judges see each object: the operator's
// conversion functions, its own schema, and a local API server that has the new CRD. The last also runs the CEL rules.

import { randomUUID } from 'node:crypto'
import { createClient } from '@keelson/client'
import { type Client, describeResource, messageOf } from '@keelson/contracts'
import { startControlPlane } from '@keelson/control-plane'
import { diff, formatPath, isEqual } from '@keelson/diff'
import type { Operator } from '@keelson/operator'
import type { KubeObject } from '@keelson/patch'
import { entriesOf } from '@keelson/patch/internal'
import { isOwn, type Resource } from '@keelson/schema'
import { installManifests } from '@keelson/testing/internal'
import { labelOf } from '../cluster.ts'
import type { Finding } from './compare-crds.ts'
import { type Crd, storageVersionOf, versionIn } from './crd.ts'

/** Returns why the API server would refuse the object, or drop a part of it. */
type ServerJudge = (body: KubeObject) => Promise<readonly string[]>

export async function refusedObjects(
  cluster: Client,
  operator: Operator,
  pairs: readonly { readonly live: Crd; readonly next: Crd }[],
): Promise<Finding[]> {
  await using stack = new AsyncDisposableStack()
  let local: Promise<Client> | undefined
  const findings: Finding[] = []
  for (const { live, next } of pairs) {
    const { name } = next.metadata
    const shared = live.spec.versions.filter((version) => version.served && versionIn(next, version.name))
    // The storage version is best, because reading it may need no conversion webhook.
    const read = shared.find((version) => version.name === storageVersionOf(live)) ?? shared[0]
    if (!read) continue
    const versions = operator.resources.filter(isOwn).filter((resource) => describeResource(resource) === name)
    let installed: Promise<ServerJudge> | undefined
    // The local server starts only once there is an object, and a schema that the cluster has not judged already.
    const judgeOf = ({ version }: Resource): ServerJudge =>
      isEqual(versionIn(live, version)?.schema, versionIn(next, version)?.schema)
        ? async () => []
        : async (body) => (await (installed ??= install((local ??= startLocal(stack)), next)))(body)

    const apiVersion = `${live.spec.group}/${read.name}`
    // The whole list is read first, because judging could take longer than the server keeps a snapshot for paging.
    for (const body of (await cluster.resource({ apiVersion, plural: live.spec.names.plural }).list()).items) {
      const label = labelOf(body)
      findings.push(...retiredVersionsOn(body, next), ...(await lossesInConversion(operator, versions, body)))
      for (const resource of versions) {
        const problems = await problemsOf(operator, resource, body, judgeOf(resource))
        const path = `${name}/${resource.version}/${label.replace(' ', '/')}`
        if (problems.length > 0)
          findings.push({ path, severity: 'breaking', message: `${label} would be refused: ${problems.join('; ')}` })
      }
    }
  }
  // A finding about a version or a field stands once, with the first object as its example.
  return [...Map.groupBy(findings, ({ path }) => path).values()].flatMap(([first]) => first ?? [])
}

function retiredVersionsOn(body: KubeObject, next: Crd): Finding[] {
  const { name } = next.metadata
  const versions = entriesOf(body).map(({ apiVersion = '' }) => apiVersion.split('/')[1] ?? '')
  return versions
    .filter((version) => !versionIn(next, version))
    .map((version) => ({
      path: `${name}/${version}/metadata.managedFields`,
      severity: 'impossible',
      message: `Objects such as ${labelOf(body)} were written through ${version}, so server-side apply would fail on them. Run keelson migrate-version ${name}.`,
    }))
}

/** Converts the object to the hub and back. What does not come back would be lost at its next write. */
async function lossesInConversion(
  operator: Operator,
  versions: readonly Resource[],
  body: KubeObject,
): Promise<Finding[]> {
  const [hub, own] = [versions[0], versions.find(({ apiVersion }) => apiVersion === body.apiVersion)]
  const there = hub && own && hub !== own ? await converted(operator, hub, body) : undefined
  if (!own || typeof there !== 'object') return []
  const back = await converted(operator, own, there)
  const path = `${describeResource(own)}/${own.version}`
  if (typeof back === 'string') return [{ path: `${path}/conversion`, severity: 'breaking', message: back }]
  return diff({ spec: body.spec }, { spec: back.spec })
    .filter(({ op }) => op !== 'add')
    .map((change) => ({
      path: `${path}/${formatPath(change.path)}`,
      severity: 'breaking',
      message: `On objects such as ${labelOf(body)}, this value does not survive the conversion to ${hub?.version} and back.`,
    }))
}

async function problemsOf(
  operator: Operator,
  resource: Resource,
  stored: KubeObject,
  judge: ServerJudge,
): Promise<string[]> {
  const body = await converted(operator, resource, stored)
  if (typeof body === 'string') return [body]
  const refusals = await judge(body)
  if (refusals.length > 0) return [...refusals]
  const { problem } = (await resource.parseSpec?.(body.spec)) ?? {}
  return problem === undefined ? [] : [problem]
}

/** Returns the object in the resource's version, or the reason why it cannot be converted. */
async function converted(operator: Operator, resource: Resource, body: KubeObject): Promise<KubeObject | string> {
  if (body.apiVersion === resource.apiVersion) return body
  const request = { uid: randomUUID(), desiredAPIVersion: resource.apiVersion, objects: [body] }
  const review = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'ConversionReview', request }
  try {
    const { response } = await operator.review(`/convert/${describeResource(resource)}`, review)
    const { convertedObjects, result } = response as { convertedObjects?: KubeObject[]; result?: { message?: string } }
    return convertedObjects?.[0] ?? result?.message ?? 'The conversion failed.'
  } catch (error) {
    return `It cannot be converted to ${resource.version}. ${messageOf(error)}`
  }
}

async function startLocal(stack: AsyncDisposableStack): Promise<Client> {
  const plane = await startControlPlane({ controllerManager: false })
  stack.defer(() => plane.stop())
  const client = await createClient({ kubeconfig: plane.info.kubeconfig })
  stack.defer(() => client.close())
  return client
}

async function install(local: Promise<Client>, crd: Crd): Promise<ServerJudge> {
  const client = await local
  // A create request drops the status of a kind that has the status subresource. The local CRD has none, so that the
  // status is validated too.
  const versions = crd.spec.versions.map((version) => ({ ...version, subresources: undefined }))
  await installManifests(client, [{ ...crd, spec: { ...crd.spec, scope: 'Cluster', versions } }])
  return async (body) => {
    const api = client.resource({ apiVersion: body.apiVersion, plural: crd.spec.names.plural })
    return (await api.validate({ ...body, metadata: { name: body.metadata.name } })).errors
  }
}
