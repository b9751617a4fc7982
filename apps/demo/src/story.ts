import { styleText } from 'node:util'
import type { ControlPlaneInfo } from '@keelson/control-plane'
import type { Client } from 'keelson'
import { Tenant } from 'tenant-operator/tenant'
import { expectOnServer, NONE } from './observe.ts'
import { type OperatorProcess, startOperator } from './operator-process.ts'

export function announce(text: string): void {
  console.log(`\n${styleText('bold', `== ${text}`)}`)
}

/** Takes a Tenant from creation to deletion, with an operator crash on the way. Returns the running operator. */
export async function tellStory(client: Client, plane: ControlPlaneInfo): Promise<OperatorProcess> {
  const tenants = client.resource(Tenant)
  const crds = client.resource('customresourcedefinitions')
  await crds.waitFor(await crds.create(Tenant.crd()), 'Established')

  announce('Run the operator, and create the Tenant "acme"')
  const first = startOperator(plane.kubeconfig)
  await tenants.create({
    metadata: { name: 'acme' },
    spec: { quota: { cpu: '2', memory: '4Gi' }, members: [{ kind: 'Group', name: 'platform', role: 'admin' }] },
  })
  const created = await expectOnServer(client, 'acme', {
    tenant: 'status.namespace=tenant-acme finalizers=tenants.example.com/finalizer',
    namespace: 'tenant-acme Active',
    quota: 'pods=20 requests.cpu=2 requests.memory=4Gi',
    bindings: 'admin: platform',
    credential: /^password/,
  })

  announce('Edit it: raise the CPU quota to 8')
  await tenants.patch('acme', { spec: { quota: { cpu: '8' } } })
  const edited = await expectOnServer(client, 'acme', {
    ...created,
    quota: 'pods=20 requests.cpu=8 requests.memory=4Gi',
  })

  announce('Kill the operator with SIGKILL, and edit again: more memory, other members. Nothing follows yet')
  await first.end('SIGKILL')
  const members = [
    { kind: 'Group', name: 'developers', role: 'edit' },
    { kind: 'Group', name: 'auditors', role: 'view' },
  ] as const
  await tenants.patch('acme', { spec: { quota: { memory: '16Gi' }, members } })
  await expectOnServer(client, 'acme', edited)

  announce('Restart the operator: it finds the edit that it missed, and the password stays')
  const second = startOperator(plane.kubeconfig)
  await expectOnServer(client, 'acme', {
    ...edited,
    quota: 'pods=20 requests.cpu=8 requests.memory=16Gi',
    bindings: 'edit: developers; view: auditors',
  })

  announce('Delete the Tenant')
  await tenants.delete('acme')
  // Only a controller manager empties and removes a deleted namespace.
  const remains = plane.hasControllerManager
    ? { namespace: NONE, quota: NONE }
    : { namespace: 'tenant-acme Terminating' }
  await expectOnServer(client, 'acme', { tenant: NONE, bindings: NONE, credential: NONE, ...remains })
  return second
}
