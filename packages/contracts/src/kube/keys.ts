export interface Named {
  readonly namespace?: string
  readonly name: string
}

/** One object is looked up many times in a row, and a Map must hash each newly built key again. */
let last = { namespace: '', name: '', key: '/' }

/** Returns `<namespace>/<name>`, which identifies an object among the objects of its kind. */
export function keyOf({ namespace = '', name }: Named): string {
  if (name !== last.name || namespace !== last.namespace) last = { namespace, name, key: `${namespace}/${name}` }
  return last.key
}
