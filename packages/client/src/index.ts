export { ApiError, ConfigError, DiscoveryError, KeelsonError } from '@keelson/contracts'
export type {
  ApiResource,
  Client,
  Login,
  Manifest,
  ObjectList,
  ResourceClient,
  ResourceRef,
  ResourceSelector,
  Status,
  Watch,
  WatchEvent,
} from '@keelson/contracts'
export type { KubeObject } from '@keelson/patch'
export { createClient } from './client.ts'
export { ConnectionError } from './connection-error.ts'
export type { ClientOptions } from './settings.ts'
