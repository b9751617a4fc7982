export { child, childName, contentDigest, copyOf, createApplySet, isReady, readinessOf } from '@keelson/apply'
export type { ApplyReport, ApplySet, ApplySetOptions, ChildResult } from '@keelson/apply'
export { createCache } from '@keelson/cache'
export type { Cache, CacheOptions, Collection, WatchHealth } from '@keelson/cache'
export type { DueHandler, Lifecycle, Migration } from '@keelson/causation'
export { ConnectionError, createClient } from '@keelson/client'
export type { ClientOptions } from '@keelson/client'
export {
  AdmissionError,
  ApiError,
  ConfigError,
  DiscoveryError,
  KeelsonError,
  matchesLabels,
  parseDuration,
  PermanentError,
  StopError,
  TemporaryError,
} from '@keelson/contracts'
export type {
  ApiResource,
  Child,
  ChildManifest,
  ChildPolicy,
  ChildWithPolicy,
  Client,
  LabelSelector,
  ObservedChildren,
  PublishedObject,
  Readiness,
  Duration,
  EventPoster,
  Logger,
  Login,
  Manifest,
  ResourceClient,
  ResourceRef,
  StopReason,
  WatchEvent,
} from '@keelson/contracts'
export type { DiffItem } from '@keelson/diff'
export {
  adopt,
  ownerReferenceTo,
  referenceTo,
  withLabels,
  withName,
  withNamespace,
  withoutOwner,
  withOwner,
} from '@keelson/patch'
export type {
  Condition,
  ConditionUpdate,
  DeepReadonly,
  KubeObject,
  Metadata,
  ObjectReference,
  OwnerReference,
  Patch,
  StoredMetadata,
  WithMetadata,
} from '@keelson/patch'
export type { PeeringOptions, PeeringStatus } from '@keelson/peering'
export type { StateStorage, StorageFactory } from '@keelson/progress'
export { ABSENT, PRESENT } from '@keelson/registry'
export type {
  ActivityContext,
  AnyMemo,
  Essence,
  On,
  BodyOf,
  CacheReader,
  CreateContext,
  GenerateContext,
  Generated,
  LevelContext,
  ObjectRef,
  PendingHandler,
  DaemonContext,
  DeclareIndex,
  DeleteContext,
  EventContext,
  FailureOptions,
  FieldContext,
  HandlerCall,
  HandlerContext,
  Index,
  IndexContext,
  Middleware,
  MutateContext,
  ValidateContext,
  Converted,
  Spoke,
  UserInfo,
  ObjectContext,
  ProbeContext,
  ResumeContext,
  Step,
  StepContext,
  TimerContext,
  Trigger,
  Waits,
  UpdateContext,
} from '@keelson/registry'
export type { Operator, OperatorOptions, Permission, RunOptions, SigningOptions } from '@keelson/operator'
export type { Health } from '@keelson/runner'
export { createOperator } from './operator.ts'
export { crdsOf, defineResource, foreignResource } from '@keelson/schema'
export type {
  DefinedResource,
  Kind,
  KnownResource,
  NamespacedKind,
  NamespacedResource,
  Resource,
  ResourceBody,
  TypedManifest,
} from '@keelson/schema'
export type { LoggingOptions, MonitoringOptions } from '@keelson/telemetry'
export { ReviewError } from '@keelson/webhooks'
export type { Review, WebhookOptions } from '@keelson/webhooks'
