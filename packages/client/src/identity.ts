import type { Client } from '@keelson/contracts'

/** Asks the API server which user we are authenticated as. Default RBAC lets every user ask this. */
export async function usernameOf(request: Client['request'], timeout?: number): Promise<string | undefined> {
  const kind = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' }
  const { body } = await request({
    method: 'POST',
    path: `/apis/${kind.apiVersion}/selfsubjectreviews`,
    body: kind,
    timeout,
  })
  return (body as { status?: { userInfo?: { username?: string } } }).status?.userInfo?.username
}
