apiVersion: postgres.example.com/v1
kind: Database
metadata:
  name: orders
spec:
  timeZone: Europe/Paris
  rotatePassword: '0 4 1 * *'
  backupWindow: { opens: '0 2 * * *', lastsMinutes: 120 }
