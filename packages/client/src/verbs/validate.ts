import { ApiError, type Manifest, type RawResponse, type ScopedOptions, type Validation } from '@keelson/contracts'
import { warningsIn } from '../transport/warnings.ts'
import { type KindContext, resourceOf } from './kind.ts'
import { find } from './read.ts'
import { checkCall, namespaceOf, withType } from './requests.ts'
import { sendWrite, type Write } from './write.ts'

/**
 * Validates a manifest with a strict dry run. If the object exists, the dry run is an update, so that changes to
 * immutable fields are caught. Otherwise the dry run is a create.
 */
export async function validate(
  kind: KindContext,
  manifest: Manifest,
  options: ScopedOptions = {},
): Promise<Validation> {
  checkCall('validate', options)
  const resource = await resourceOf(kind, options)
  const body = withType(resource, manifest)
  const namespace = namespaceOf(resource, options.namespace, body)
  const name = body.metadata?.name
  const dryRun = (what: Write): Promise<RawResponse> =>
    sendWrite(kind, resource, what, { ...options, dryRun: true, fieldValidation: 'Strict' })
  const at = (resourceVersion: string | undefined): Manifest => ({
    ...body,
    metadata: { ...body.metadata, resourceVersion },
  })

  for (let tries = 1; ; tries++) {
    const live = name ? await find(kind, name, { ...options, namespace, metadataOnly: true }) : undefined
    try {
      const { headers } = await (live
        ? dryRun({ verb: 'update', address: { namespace, name }, body: at(live.metadata.resourceVersion) })
        : dryRun({ verb: 'create', address: { namespace }, body: at(undefined) }))
      return { valid: true, errors: [], warnings: warningsIn(headers.warning) }
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      if (error.isInvalid) return { valid: false, errors: problemsIn(error), warnings: [] }
      if (error.code !== 409 || tries === 5) throw error
    }
  }
}

function problemsIn({ status, message }: ApiError): string[] {
  const causes = status.details?.causes ?? []
  if (causes.length === 0) return [status.message ?? message]
  return causes.map((cause) => [cause.field, cause.message ?? cause.reason].filter(Boolean).join(': '))
}
