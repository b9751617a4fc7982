export { fromKopf } from './from-kopf.ts'
export type { KopfOptions } from './options.ts'
