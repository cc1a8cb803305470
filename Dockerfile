# Debian, not Alpine: Temporal's SDK ships its core for glibc.
ARG NODE_IMAGE=node:22.20.0-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM ${NODE_IMAGE}
# The SDK checks Temporal Cloud's certificate against the system's store, which the slim image lacks.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/examples /app/examples
RUN ln -s /app/dist/cli/main.js /usr/local/bin/moot \
  && install -d -o node -g node -m 700 /var/lib/moot \
  && install -d /etc/moot

ENV NODE_ENV=production MOOT_HOME=/var/lib/moot MALLOC_ARENA_MAX=1
USER node
# A moot.yaml that is mounted here is found.
WORKDIR /etc/moot
ENTRYPOINT ["moot"]
CMD ["worker"]
