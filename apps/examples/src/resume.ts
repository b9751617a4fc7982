import type { HandlerContext, Operator } from 'keelson'
import { Site } from './site.ts'

/** Routes live in memory, so each start must set them up again. */
export function register(operator: Operator, routes: Set<string>): void {
  const route = ({ name }: HandlerContext<typeof Site>): unknown => routes.add(name)

  operator.on.create(Site, 'route', route)
  operator.on.resume(Site, 'route', route)
  operator.on.delete(Site, { id: 'unroute', optional: true }, ({ name }) => routes.delete(name))
}
