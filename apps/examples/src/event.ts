import { type Operator, PRESENT } from 'keelson'

export function register(operator: Operator): void {
  operator.on.event('v1/configmaps', { id: 'audit', labels: { audited: PRESENT } }, ({ type, name, logger }) => {
    logger.info(`${type} ${name}`)
  })
}
