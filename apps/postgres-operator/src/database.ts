import { defineResource } from 'keelson'
import { z } from 'zod'

export const Database = defineResource({
  group: 'postgres.example.com',
  version: 'v1',
  kind: 'Database',
  ready: true,
  columns: [{ condition: 'Ready' }, { condition: 'BackedUp' }],
  spec: z.object({
    timeZone: z.string().default('UTC').describe('The time zone of both schedules.'),
    rotatePassword: z.string().optional().describe('When to change the password, as a cron expression.'),
    backupWindow: z
      .object({
        opens: z.string().describe('When the window opens, as a cron expression.'),
        lastsMinutes: z.number().int().min(1).default(60),
      })
      .optional()
      .describe('One backup is made in each window, and none starts outside it.'),
  }),
  status: z.object({
    database: z.string().describe('The name of the database in PostgreSQL, and of the role that owns it.'),
    secret: z.string().describe('The name of the Secret that holds the login.'),
    lastBackup: z.string().describe("The newest dump's file, in the operator's backup folder."),
  }),
})
