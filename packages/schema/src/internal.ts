// The built-in kinds and their types. They have an entry of their own, because hundreds of their names are common words.

export * from './kubernetes/kinds.generated.ts'
