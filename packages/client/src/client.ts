import { setMaxListeners } from 'node:events'
import {
  checkOptions,
  type Client,
  ConfigError,
  type Fence,
  KeelsonError,
  type Meter,
  namedSelectorOf,
  onAbort,
  type OwnWrite,
  type RawRequest,
  type RawResponse,
  type ResourceClient,
  type ResourceRef,
} from '@keelson/contracts'
import { locateCluster } from './auth/locate.ts'
import { openSession } from './auth/session.ts'
import { createDiscovery } from './discovery/discovery.ts'
import { createDiskCache } from './discovery/disk-cache.ts'
import { type ClientOptions, settingsOf } from './settings.ts'
import { sharingDecoders } from './transport/echoes.ts'
import { createTransport, type Transport, type TransportSettings } from './transport/transport.ts'
import { batch } from './verbs/batch.ts'
import { createResourceClient } from './verbs/resource-client.ts'

/** One login to a cluster, and the clients that an operator builds on it. Closing `client` closes all of them. */
export interface Connection {
  readonly client: Client
  /** The client uses the credentials of the Pod that it runs in. */
  readonly isInCluster: boolean
  /** Returns a client that shares everything with `client`, but whose writes fail once the fence has closed. */
  readonly fenced: (fence: Fence) => Client
  /**
   * Returns a client for callers that never change what it returns, such as a cache. An object that arrives both as the
   * response to its write and as a watch event is then parsed only once.
   */
  readonly sharing: (fence?: Fence) => Client
  /**
   * Returns a `request` function with its own HTTP connections and no rate limit, so that no other traffic can delay
   * its requests. Lease renewals need this.
   */
  apart(): Client['request']
}

/**
 * Creates a client for the cluster of the kubeconfig, or of the Pod that the process runs in. The credentials are
 * loaded now. The API server is not contacted until the first call.
 *
 * @example
 * const client = await createClient()
 * const { items } = await client.resource('v1/pods').list({ namespace: 'default' })
 */
export async function createClient(options: ClientOptions = {}): Promise<Client> {
  return (await connect(options)).client
}

export async function connect(options: ClientOptions, meter?: Meter): Promise<Connection> {
  const settings = { ...settingsOf(options), meter }
  const { clock, logger, fieldManager } = settings
  const closing = new AbortController()
  const closed = closing.signal
  // Every request in flight listens to this signal, so turn off Node's warning about too many listeners.
  setMaxListeners(0, closed)
  const markClosed = (): void => closing.abort(new KeelsonError('The client is closed.'))
  onAbort(closed, onAbort(options.signal, markClosed))

  const locate = locateCluster.bind(null, options, process.env)
  const session = await openSession({ locate, login: options.login, timeout: settings.loginTimeout, clock, closed })
  const { server, namespace, source } = session.endpoint
  if (/^[^/]*(\/\/)?[^/]*@/.test(server)) {
    throw new ConfigError(`The server's URL in ${source} holds a user or password. Move them to the kubeconfig's user.`)
  }
  if (!/^https?:\/\//.test(server) || !URL.canParse(server)) {
    throw new ConfigError(
      `The server '${server}' in ${source} is not a URL. Write it like https://cluster.example:6443.`,
    )
  }
  const destroyed: Promise<void>[] = []
  function openTransport(own: Partial<TransportSettings> = {}): Transport {
    const opened = createTransport(session, { ...settings, ...own, closed })
    onAbort(closed, () => destroyed.push(opened.destroy()))
    return opened
  }
  const shared = openTransport()
  const decoders = sharingDecoders()

  const disk = options.discoveryCache && createDiskCache(options.discoveryCache, server, clock, logger)
  const discovery = createDiscovery(shared, disk)
  const listeners = new Set<(write: OwnWrite) => void>()
  const announce = (write: OwnWrite): void => listeners.forEach((listener) => listener(write))

  function clientOn(transport: Transport): Client {
    const parts = { transport, discovery, clock, logger, closed, fieldManager, announce }
    const client: Client = {
      server,
      defaultNamespace: namespace,
      closed,
      discovery,
      // The cast trusts the caller's `Body` type. At run time, the verbs are the same for every kind.
      resource: <Body>(ref: ResourceRef<Body>) =>
        createResourceClient({
          ...parts,
          selector: Object.freeze({ ...namedSelectorOf(ref) }),
        }) as unknown as ResourceClient<Body>,
      batch: (verb, objects, batchOptions) => batch(client, verb, objects, batchOptions),
      request: (request) => sendRaw(transport, request),
      onWrite(listener): () => void {
        listeners.add(listener)
        return () => listeners.delete(listener)
      },
      async close(): Promise<void> {
        markClosed()
        await Promise.all(destroyed)
      },
    }
    return client
  }

  return {
    client: clientOn(shared),
    isInCluster: session.endpoint.isInCluster === true,
    fenced: (fence) =>
      clientOn({ ...shared, send: (request) => shared.send(request, isRead(request) ? undefined : fence) }),
    sharing: (fence) =>
      clientOn({
        ...shared,
        send: (request) => (isRead(request) ? shared.send(request) : shared.send({ ...request, decoders }, fence)),
        stream: (request) => shared.stream({ ...request, decoders }),
      }),
    apart: () => sendRaw.bind(null, openTransport({ rateLimit: undefined })),
  }
}

const isRead = ({ method = 'GET' }: RawRequest): boolean => method === 'GET'

async function sendRaw(transport: Transport, request: RawRequest): Promise<RawResponse> {
  checkOptions(request, ['method', 'path', 'query', 'headers', 'body', 'signal', 'timeout'], 'request')
  const { method = 'GET', path } = request
  if (typeof path !== 'string' || !/^\/(?!.*[?#])[!-~]*$/.test(path)) {
    throw new ConfigError(
      "The path of a request must be like '/version', percent-encoded. Put its parameters in 'query'.",
    )
  }
  const headers = Object.fromEntries(
    Object.entries(request.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]),
  )
  const bad = Object.entries(headers).find(([name, value]) => !/^[\w-]+$/.test(name) || /[^\t -~]/.test(value))
  if (bad)
    throw new ConfigError(
      `The header ${JSON.stringify(bad[0])} has characters that HTTP does not allow. Use plain ASCII.`,
    )
  const response = await transport.send({ ...request, headers, action: { verb: method, resource: path } })
  const named = Object.entries(response.headers).filter(([name]) => name !== ':status')
  return { ...response, headers: Object.fromEntries(named) }
}
