import { recordingLogger, testProxy } from 'test-support'
import { expect } from 'vitest'
import { NAME, rig } from './rig.ts'

/** No Lease expires within a test, so whatever moves has been handed over. */
const LASTING = { leaseDuration: '1h', renewDeadline: '50m', retryPeriod: '200ms' }
export const BRIEF = { leaseDuration: '3s', renewDeadline: '2s', retryPeriod: '200ms' }
export const isLeaseCall = ({ path }) => path.includes('/leases')

/** A rig whose operators are replicas, each behind a proxy of its own. `register` gets the replica's name. */
export async function replicas(register, common = {}) {
  const base = await rig()
  const leases = base.admin.resource('coordination.k8s.io/v1/leases')

  async function join(id, { peering, ...options } = {}) {
    const [proxy, logger] = [await testProxy(), recordingLogger()]
    const operator = await base.start((on, own) => register(on, id, own), {
      standalone: false,
      kubeconfig: proxy.kubeconfig,
      logging: { logger },
      ...common,
      ...options,
      peering: { ...LASTING, ...common.peering, ...peering },
    })
    const shards = () => operator.health().peering.shards
    return {
      operator,
      proxy,
      logger,
      shards,
      holds: (count) => expect.poll(shards).toHaveLength(count),
      waitsFor: (reason) =>
        expect.poll(() => operator.health().peering).toMatchObject({ shards: [], waitingFor: reason }),
      /** Lets it look at the Leases a few more times. */
      rounds: async (count = 3) => {
        const looks = () => proxy.count((request) => isLeaseCall(request) && request.kind === 'read')
        const target = looks() + count
        await expect.poll(looks).toBeGreaterThanOrEqual(target)
      },
    }
  }

  return { ...base, join, leases, lease: (name = NAME) => leases.find(name, { namespace: base.namespace }) }
}
