import { SpanStatusCode, type Tracer } from '@opentelemetry/api'
import type { Operator } from 'keelson'

export function register(operator: Operator, tracer: Tracer): void {
  operator.use(({ kind, id, context: { resource, namespace, name, retry } }, next) => {
    const attributes = { 'k8s.kind': resource.kind, 'k8s.namespace.name': namespace, 'k8s.object.name': name, retry }
    return tracer.startActiveSpan(`${kind} ${id}`, { attributes }, async (span) => {
      try {
        await next()
      } catch (error) {
        // The message stays out, as it may quote a Secret.
        span.setStatus({ code: SpanStatusCode.ERROR })
        throw error
      } finally {
        span.end()
      }
    })
  })
}
