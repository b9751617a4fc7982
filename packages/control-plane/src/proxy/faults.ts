export interface ProxiedRequest {
  readonly kind: 'read' | 'watch' | 'write'
  readonly method: string
  readonly path: string
  readonly query: URLSearchParams
  readonly headers: Readonly<Record<string, string | string[] | undefined>>
  readonly body: string
  /** The HTTP status that was sent to the client. Undefined until the response has begun. */
  status: number | undefined
  /** False once the response has ended or the client has disconnected. */
  open: boolean
}

/** Selects requests, either by their kind (`read`, `watch` or `write`) or with a predicate. */
export type RequestMatch = ProxiedRequest['kind'] | ((request: ProxiedRequest) => boolean)

/** What the fault proxy does to a request. */
export type Fault =
  /** Forwards the request late. */
  | { readonly type: 'delay'; readonly ms: number }
  /** Breaks off without forwarding the request. */
  | { readonly type: 'cut' }
  /** Lets the server carry out the request, then breaks off. */
  | { readonly type: 'lose-reply' }
  /** Passes the response's headers, and holds its body back until the fault is removed. */
  | { readonly type: 'stall' }
  /** Passes the response's body in pieces of this size. */
  | { readonly type: 'rechunk'; readonly bytes: number }
  /** Edits the server's whole response. Not for watches, which do not end. */
  | { readonly type: 'rewrite'; readonly edit: (body: string) => string }
  /** Answers without asking the server. A body that is not a string is sent as JSON. */
  | {
      readonly type: 'replace'
      readonly status: number
      readonly body?: unknown
      readonly headers?: Readonly<Record<string, string>>
    }

export interface InjectedFault {
  /** How many requests the fault has affected. */
  readonly hits: number
  /** Ends the fault, and lets go of the responses that it holds back. */
  remove(): void
}

export function matches(match: RequestMatch, request: ProxiedRequest): boolean {
  return typeof match === 'string' ? request.kind === match : match(request)
}
