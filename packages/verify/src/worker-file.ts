import { extname } from 'node:path'

/** The facade's bundle is one flat folder, so the worker is beside this module there too. */
export const WORKER_FILE: URL = new URL(`./verify-worker${extname(import.meta.filename)}`, import.meta.url)
