import { checkCount, checkOptions, ConfigError, type Duration, formatDuration, parseDuration } from '@keelson/contracts'

/** How the replicas elect the one that acts, through Leases. */
export interface PeeringOptions {
  /**
   * The name of the peering. Replicas share the work if they have the same name and keep their Leases in the same
   * namespace. Default: the operator's name.
   */
  readonly name?: string
  /**
   * The namespace of the Leases. Default: the Pod's namespace. Outside a Pod, the default is the namespace in which the
   * deployed operator keeps its Leases.
   */
  readonly namespace?: string
  /** Only the replicas with the highest priority act. Default: 0. */
  readonly priority?: number
  /** How long the other replicas wait before they take over a Lease that is no longer renewed. Default: 15 s. */
  readonly leaseDuration?: Duration
  /** How long a replica keeps working when it cannot renew its Lease. Default: two thirds of `leaseDuration`. */
  readonly renewDeadline?: Duration
  /** The time between renewals of a Lease. Default: a fifth of `renewDeadline`. */
  readonly retryPeriod?: Duration
}

export interface PeeringSettings {
  readonly name: string
  readonly namespace: string | undefined
  readonly priority: number
  readonly shards: number
  readonly leaseDuration: number
  readonly renewDeadline: number
  readonly retryPeriod: number
}

/** The number of shards is limited because each shard costs one write per `retryPeriod`. */
const MAX_SHARDS = 128
const KNOWN = ['name', 'namespace', 'priority', 'leaseDuration', 'renewDeadline', 'retryPeriod']
const DNS_NAME = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/
const NAMESPACE = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/

export function peeringSettingsOf(operator: string, options: PeeringOptions = {}, shards = 1): PeeringSettings {
  checkOptions(options, KNOWN, 'peering')
  const { name = operator, namespace, priority = 0 } = options
  if (typeof name !== 'string' || !DNS_NAME.test(name))
    throw new ConfigError(
      `The peering's name is ${JSON.stringify(name)}. Use a lower-case DNS name such as 'databases.example.com'.`,
    )
  if (namespace !== undefined && !isNamespace(namespace))
    throw new ConfigError(
      `The namespace for the Leases is ${JSON.stringify(namespace)}. Use the name of one namespace.`,
    )
  if (!Number.isSafeInteger(priority))
    throw new ConfigError(`The priority is ${String(priority)}. Use a whole number, such as 100.`)
  checkCount(shards, 1, "'shards'")
  if (shards > MAX_SHARDS)
    throw new ConfigError(`'shards' is ${shards}. Use at most ${MAX_SHARDS}: each is a Lease to renew.`)

  const leaseDuration = parseDuration(options.leaseDuration ?? '15s', 'peering.leaseDuration')
  const renewDeadline = parseDuration(options.renewDeadline ?? (leaseDuration * 2) / 3, 'peering.renewDeadline')
  const retryPeriod = parseDuration(options.retryPeriod ?? renewDeadline / 5, 'peering.retryPeriod')
  if (!(leaseDuration > renewDeadline && renewDeadline > 1.2 * retryPeriod && retryPeriod >= 10)) {
    const [lease, deadline, period] = [leaseDuration, renewDeadline, retryPeriod].map(formatDuration)
    throw new ConfigError(
      `The leaseDuration (${lease}) must be above the renewDeadline (${deadline}), that above 1.2 times the ` +
        `retryPeriod (${period}), and that 10ms or more. Set only leaseDuration, and the others follow.`,
    )
  }
  return { name, namespace, priority, shards, leaseDuration, renewDeadline, retryPeriod }
}

export function isNamespace(text: unknown): boolean {
  return typeof text === 'string' && NAMESPACE.test(text)
}
