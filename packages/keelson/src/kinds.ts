export * from '@keelson/schema/internal'
export { type Embeddable, embeddedSchemaOf } from '@keelson/schema'
