export { createLogger } from './logger.ts'
export type { LoggingOptions, LogStream } from './logger.ts'
