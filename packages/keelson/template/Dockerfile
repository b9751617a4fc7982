FROM node:24-slim
WORKDIR /app
COPY . .
RUN npm install --omit=dev --no-audit --no-fund && npm cache clean --force
USER 65532:65532
ENTRYPOINT ["node_modules/.bin/keelson", "run", "operator.ts"]
