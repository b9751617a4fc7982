// Bundles an operator, Keelson and their dependencies into one ES module.

import { isBuiltin } from 'node:module'
import { dirname, isAbsolute, relative, resolve } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { ConfigError, messageOf } from '@keelson/contracts'
import { build, type Plugin, type SourceDescription } from 'rolldown'
import { warn } from '../output.ts'

export interface Bundling {
  readonly files: readonly string[]
  readonly modules: readonly string[]
  /** The packages to leave out, which the image must then provide. */
  readonly external: readonly string[]
  /** The path of the module that exports `runBundle`. */
  readonly runtime: string
  readonly out: string
}

/** The entry exists only in memory. Its path is in the project, so that packages are resolved from there. */
const ENTRY = 'keelson-bundle-entry.mjs'

function entryOf({ files, modules, runtime }: Bundling): string {
  const imports = [...files.map((file) => [file, resolve(file)]), ...modules.map((name) => [name, name])].map(
    ([name, specifier]) => `[${JSON.stringify(name)}, () => import(${JSON.stringify(specifier)})]`,
  )
  return `import { runBundle } from ${JSON.stringify(runtime)}
process.exit(await runBundle(process.argv.slice(2), [${imports.join(', ')}]))\n`
}

function bundlePlugin(bundling: Bundling): Plugin {
  const entry = resolve(ENTRY)
  const isUsers = (id: string): boolean =>
    isAbsolute(id) && !/[/\\]node_modules[/\\]/.test(id) && dirname(id) !== dirname(bundling.runtime)
  return {
    name: 'keelson',
    resolveId: (id) => (id === entry ? id : undefined),
    load(id): string | undefined {
      if (id.endsWith('.node'))
        throw new ConfigError(
          `${relative('', id)} is a native addon. Name its package with --external, and install that in the image.`,
        )
      return id === entry ? entryOf(bundling) : undefined
    },
    transform(code, id): Partial<SourceDescription> {
      if (isUsers(id) && /\bimport\.meta\.(url|dirname|filename)\b/.test(code))
        warn(
          `${relative('', id)} uses import.meta, which now refers to ${bundling.out}. Copy the files that it reads into the image.`,
        )
      // A file that only registers handlers must stay, even if its package.json says that it has no side effects.
      // A map of the dependencies too would take 45 MB of memory, from the first stack trace on.
      return { moduleSideEffects: true, ...(!isUsers(id) && { code, map: { mappings: '' } }) }
    },
  }
}

/** Writes the bundle and its source map, and returns the bundle's size in bytes. Writes nothing if it fails. */
export async function bundle(bundling: Bundling): Promise<number> {
  const isExternal = (id: string): boolean => bundling.external.some((name) => `${id}/`.startsWith(`${name}/`))
  const missing = new Set<string>()
  const statics = new Set<string>()
  const check: Plugin = {
    name: 'keelson-check',
    resolveId(id, _, { kind }): undefined {
      if (kind === 'import-statement') statics.add(id)
    },
    async generateBundle(_, output): Promise<void> {
      // Only a static import is certain to fail. A `require` or an `import()` is often that of an optional package.
      const imported = Object.values(output)
        .flatMap((chunk) => (chunk.type === 'chunk' ? chunk.imports : []))
        .filter((id) => statics.has(id))
      for (const name of bundling.modules) if (!(await this.resolve(name, resolve(ENTRY)))) imported.push(name)
      const needed = imported.filter((id) => !isBuiltin(id) && !isExternal(id))
      if (needed.length > 0)
        throw new ConfigError(`Cannot find ${needed.join(', ')}. Install it, or leave it out with --external.`)
    },
  }
  const { output } = await build({
    input: resolve(ENTRY),
    platform: 'node',
    external: isExternal,
    plugins: [bundlePlugin(bundling), check],
    // The bundle must behave as `keelson run` does. Node.js ignores tsconfig.json, and keeps imports that look unused.
    tsconfig: false,
    transform: {
      target: 'node24',
      typescript: { onlyRemoveTypeImports: true },
      define: { 'import.meta.main': 'false', __dirname: 'import.meta.dirname', __filename: 'import.meta.filename' },
    },
    onLog(_, { code, exporter }): void {
      if (code === 'UNRESOLVED_IMPORT' && exporter) missing.add(exporter)
    },
    output: {
      file: bundling.out,
      format: 'esm',
      codeSplitting: false,
      keepNames: true,
      // V8 keeps the source in memory, and needs two bytes for each character if any is outside Latin-1.
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
      comments: { legal: true, annotation: false, jsdoc: false },
      sourcemap: true,
      sourcemapExcludeSources: true,
    },
  }).catch((error: unknown) => {
    const [first = error] = (error as { errors?: unknown[] }).errors ?? []
    throw new ConfigError(`Cannot bundle the operator. ${stripVTControlCharacters(messageOf(first)).trim()}`)
  })
  if (missing.size > 0)
    warn(
      `These are not installed, and so are not in the bundle: ${[...missing].join(', ')}. That is harmless if they are optional.`,
    )
  return Buffer.byteLength(output[0].code)
}
