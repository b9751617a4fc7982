import type { Referable } from '@keelson/patch'

export interface PostOptions {
  /** The object or objects that the Event is about. Default: the one being handled. */
  readonly regarding?: Referable | readonly Referable[]
}

/** Posts Kubernetes Events in the background. The methods never throw: a failure to post is only logged. */
export interface EventPoster {
  /** `reason` is one word in CamelCase, such as `Provisioned`. */
  normal(reason: string, message: string, options?: PostOptions): void
  /** Posts an Event of the type Warning. */
  warning(reason: string, message: string, options?: PostOptions): void
}
