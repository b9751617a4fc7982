export { runBundle } from './bundled.ts'
