FROM node:24-slim AS build
WORKDIR /app
COPY . .
# .dockerignore keeps .npmrc out. For a private registry: docker build --secret id=npmrc,src=.npmrc .
RUN --mount=type=secret,id=npmrc,target=/root/.npmrc \
    if [ -f pnpm-lock.yaml ]; then npx --yes pnpm install --frozen-lockfile; \
    elif [ -f package-lock.json ]; then npm ci --no-audit --no-fund; \
    else npm install --no-audit --no-fund; fi
RUN npx keelson build operator.ts

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/dist .
# The Deployment's runAsNonRoot needs a numeric user.
USER 65532:65532
ENTRYPOINT ["node", "operator.mjs"]
