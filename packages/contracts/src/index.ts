// Ports: the interfaces through which packages use each other.
export type * from './ports/client.ts'
export type * from './ports/client-options.ts'
export type * from './ports/clock.ts'
export type * from './ports/events.ts'
export type * from './ports/logger.ts'
export type * from './ports/meter.ts'
export type * from './ports/peering.ts'
export type * from './ports/referee.ts'
export type * from './ports/signer.ts'

// Errors that several packages throw or catch.
export { ApiError, DiscoveryError, isFailedTest } from './errors/api.ts'
export type { Status } from './errors/api.ts'
export { brand, ConfigError, isA, KeelsonError, messageOf } from './errors/base.ts'
export { AdmissionError, PermanentError, StopError, TemporaryError } from './errors/handlers.ts'
export type { StopReason } from './errors/handlers.ts'

// Kubernetes' types and rules.
export type * from './kube/children.ts'
export { fieldManagerOf, MIGRATION_MANAGER } from './kube/field-manager.ts'
export { keyOf } from './kube/keys.ts'
export type { Named } from './kube/keys.ts'
export { matchesLabels } from './kube/labels.ts'
export type { LabelSelector } from './kube/labels.ts'
export type * from './kube/resources.ts'
export {
  describeResource,
  describeSelector,
  isTypedResource,
  matchesSelector,
  namedSelectorOf,
  selectorOf,
} from './kube/selectors.ts'
export { sizeOf } from './kube/size.ts'
export { isOlderVersion, isSameVersion } from './kube/versions.ts'
export { selectionQuery, WATCH_TUNING, watchTimesOf } from './kube/watch-options.ts'

// Utilities that know nothing of Kubernetes.
export { onAbort, sleep, unlessAborted } from './util/abort.ts'
export { checkAddress, listenFailure } from './util/address.ts'
export { backoffDelay } from './util/backoff.ts'
export type { Backoff } from './util/backoff.ts'
export { formatDuration, parseDuration, parseWait } from './util/duration.ts'
export type { Duration } from './util/duration.ts'
export { parseJson, stringifyJson } from './util/json.ts'
export { checkChoice, checkCount, checkOptions, nearest, suggest } from './util/options.ts'
export { problemLogger } from './util/problem-logger.ts'
export { systemClock } from './util/system-clock.ts'
export { cutMessage } from './util/text.ts'
