export * from '@keelson/patch'
