apiVersion: example.com/v1
kind: Shop
metadata:
  name: games
spec:
  version: '1'
