// Builds what `callHandler` passes to the runtime's own call functions in place of a cluster.

import { flatten, observedOf } from '@keelson/apply/internal'
import { type ChildManifest, type Client, ConfigError, namedSelectorOf } from '@keelson/contracts'
import type { PendingPatch } from '@keelson/patch'
import type { Handler, ObjectContext } from '@keelson/registry'
import type { ChildSet, OperatorConfig, Tools } from '@keelson/runner'
import type { CallOptions, CallResult } from './call-types.ts'
import { type Body, bodyOf, cacheOver, isOf, type Sketch } from './fake-objects.ts'
import { loggerInto, type LogLine } from './logs.ts'

export interface CallSetup {
  readonly config: OperatorConfig
  readonly options: CallOptions
  readonly object: ObjectContext
  /** The object before the change, if the test gave one. */
  readonly old: Body | undefined
  readonly tools: Tools
}

/** What a call has come to. The `patches` are in the order in which the runtime would write them. */
export type Called = Pick<CallResult, 'outcome'> &
  Partial<Omit<CallResult, 'patch' | 'body' | 'events' | 'logs'>> & { readonly patches?: readonly PendingPatch[] }

/** Returns a client that refuses every use. It tells `onUse` too, because the handler may catch what it throws. */
export function noClient(onUse: (mistake: ConfigError) => void): Client {
  return new Proxy({} as Client, {
    get(): never {
      const mistake = new ConfigError(
        "The handler uses 'client', and callHandler has no cluster. Pass it a client, or use testOperator.",
      )
      onUse(mistake)
      throw mistake
    },
  })
}

/** Returns a handler's tools, and the lists in which they record its Events and its log lines. */
export function recordingTools(
  objects: readonly Body[],
  client: Client,
): Pick<CallResult, 'events' | 'logs'> & { readonly tools: Tools } {
  const events: CallResult['events'][number][] = []
  const logs: LogLine[] = []
  const post = (type: 'Normal' | 'Warning') => (reason: string, message: string) =>
    void events.push({ type, reason, message })
  const poster = { normal: post('Normal'), warning: post('Warning') }
  return { events, logs, tools: { client, cache: cacheOver(objects), logger: loggerInto(logs), events: poster } }
}

function keyOf(manifest: unknown): string {
  const { kind, metadata } = manifest as ChildManifest
  return [kind, metadata?.namespace, metadata?.name].filter(Boolean).join('/')
}

/** Returns a set that lists the children which the test gave. It applies nothing, and passes the manifests to `declare`. */
export function fixedChildren(
  { id, kinds }: Handler<'generate'>,
  sketches: readonly Sketch[],
  declare: (declared: Pick<CallResult, 'children' | 'policies'>) => void,
): ChildSet {
  return {
    list: async () =>
      observedOf(
        sketches.map((sketch) => bodyOf(sketch)),
        true,
      ),
    async apply(children): Promise<undefined> {
      const entries = flatten(children)
      const manifests = entries.map(({ manifest }) => manifest as ChildManifest)
      const policies = entries.map(({ manifest, policy: { dependsOn, ...policy } }) => [
        keyOf(manifest),
        { ...policy, ...(dependsOn && { dependsOn: flatten(dependsOn).map((other) => keyOf(other.manifest)) }) },
      ])
      declare({ children: manifests, policies: Object.fromEntries(policies) as CallResult['policies'] })
      for (const manifest of manifests) {
        if (!manifest.apiVersion || !manifest.kind || !manifest.metadata?.name)
          throw new ConfigError('A child needs an apiVersion, a kind and a metadata.name.')
        if (kinds?.every((ref) => !isOf(namedSelectorOf(ref), bodyOf(manifest))))
          throw new ConfigError(
            `'${id}' returns a ${manifest.kind}, and would get no rights on that. Add it to the option 'kinds'.`,
          )
      }
    },
  }
}
