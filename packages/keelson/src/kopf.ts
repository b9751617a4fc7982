export * from '@keelson/kopf'
