import type { ResourceClient, SubresourceClient } from '@keelson/contracts'
import type { KubeObject } from '@keelson/patch'
import { watch } from '../watch/watcher.ts'
import { remove, removeCollection } from './delete.ts'
import { type KindContext, resourceOf, send } from './kind.ts'
import { find, get, iterate, list } from './read.ts'
import { addressOf, checkCall, routeOf } from './requests.ts'
import { update } from './update.ts'
import { validate } from './validate.ts'
import { waitFor } from './wait.ts'
import { apply, create, createUnder, patch, replace } from './write.ts'

export function createResourceClient(kind: KindContext): ResourceClient {
  return {
    describe: () => kind.discovery.find(kind.selector),
    get: get.bind(null, kind),
    find: find.bind(null, kind),
    list: list.bind(null, kind),
    iterate: iterate.bind(null, kind),
    create: create.bind(null, kind),
    replace: replace.bind(null, kind),
    patch: patch.bind(null, kind),
    apply: apply.bind(null, kind),
    update: update.bind(null, kind),
    delete: remove.bind(null, kind),
    deleteCollection: removeCollection.bind(null, kind),
    watch: watch.bind(null, kind),
    waitFor: waitFor.bind(null, kind),
    validate: validate.bind(null, kind),
    subresource: (name: string) => createSubresourceClient(kind, name),
  }
}

function createSubresourceClient(kind: KindContext, subresource: string): SubresourceClient {
  const to = { ...kind, subresource }
  return {
    async get(target, options = {}): Promise<KubeObject> {
      checkCall('subresource get', options)
      const { namespace, query, signal, timeout } = options
      const resource = await resourceOf(kind, options)
      const route = routeOf(resource, 'get', addressOf(resource, target, namespace, subresource))
      const headers = { accept: 'application/json, */*' }
      return (await send(kind, { ...route, query, headers, signal, timeout })).body as KubeObject
    },
    create: createUnder.bind(null, to),
    replace: replace.bind(null, to),
    patch: patch.bind(null, to),
    apply: apply.bind(null, to),
  }
}
