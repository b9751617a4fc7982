export { createLogger } from './logger.ts'
export type { LoggingOptions, LogStream } from './logger.ts'
export { createEventRecorder } from './events.ts'
export type { EventRecorder } from './events.ts'
