export { createCache } from '@keelson/cache'
export type { Cache, CacheOptions, Collection, WatchHealth } from '@keelson/cache'
export { createClient } from '@keelson/client'
export type { ClientOptions } from '@keelson/client'
export {
  ApiError,
  ConfigError,
  ConnectionError,
  DiscoveryError,
  KeelsonError,
  PermanentError,
  TemporaryError,
} from '@keelson/contracts'
export type {
  ApiResource,
  Client,
  Duration,
  Logger,
  Login,
  Manifest,
  ResourceClient,
  ResourceRef,
  WatchEvent,
} from '@keelson/contracts'
export type { DiffItem } from '@keelson/diff'
export type { DeepReadonly, KubeObject, Metadata, OwnerReference, Patch, StoredMetadata } from '@keelson/patch'
export type {
  BodyOf,
  CreateContext,
  DeleteContext,
  HandlerContext,
  HandlerOptions,
  UpdateContext,
} from '@keelson/registry'
export { createOperator } from '@keelson/runner'
export type { Health, Operator, OperatorOptions, RunOptions } from '@keelson/runner'
export { defineResource } from '@keelson/schema'
export type { Resource, ResourceBody } from '@keelson/schema'
