apiVersion: example.com/v1
kind: Tenant
metadata:
  name: shop
spec:
  quota:
    cpu: '4'
    memory: 8Gi
  members:
    - kind: Group
      name: developers
      role: edit
