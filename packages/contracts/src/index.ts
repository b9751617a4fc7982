export { checkAddress, listenFailure } from './address.ts'
export { backoffDelay } from './backoff.ts'
export type { Backoff } from './backoff.ts'
export type * from './children.ts'
export type * from './client.ts'
export { ApiError, ConnectionError, DiscoveryError } from './client-errors.ts'
export type { Status } from './client-errors.ts'
export type * from './client-options.ts'
export { onAbort, sleep, systemClock, unlessAborted } from './clock.ts'
export type { Clock } from './clock.ts'
export { formatDuration, parseDuration } from './duration.ts'
export type { Duration } from './duration.ts'
export { ConfigError, KeelsonError, messageOf } from './errors.ts'
export type * from './events.ts'
export { fieldManagerOf } from './field-manager.ts'
export { AdmissionError, PermanentError, ReviewError, StopError, TemporaryError } from './handler-errors.ts'
export type { StopReason } from './handler-errors.ts'
export { usernameOf } from './identity.ts'
export { parseJson, stringifyJson } from './json.ts'
export { keyOf } from './keys.ts'
export type { Named } from './keys.ts'
export { matchesLabels } from './labels.ts'
export type { LabelSelector } from './labels.ts'
export { consoleLogger } from './logger.ts'
export type { LogFields, Logger, LogLevel } from './logger.ts'
export type * from './meter.ts'
export type * from './peering.ts'
export { checkChoice, checkCount, checkOptions, nearest, suggest } from './options.ts'
export type * from './resources.ts'
export {
  describeResource,
  describeSelector,
  isTypedResource,
  matchesSelector,
  namedSelectorOf,
  selectorOf,
} from './selectors.ts'
export { isOlderVersion, isSameVersion } from './versions.ts'
export { selectionQuery, WATCH_TUNING, watchTimesOf } from './watch-options.ts'
