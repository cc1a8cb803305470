# moot on PostgreSQL, with as many workers as you ask for. See docs/deployment.md.
# Temporal authenticates no caller here, so every port is published on loopback only.
name: moot

x-password: &password ${POSTGRES_PASSWORD:-moot}

services:
  postgres:
    image: postgres:16.10-bookworm
    restart: unless-stopped
    # Temporal's four services each keep a pool of connections.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: moot
      POSTGRES_PASSWORD: *password
    configs:
      - { source: databases, target: /docker-entrypoint-initdb.d/databases.sql }
    volumes:
      - postgres:/var/lib/postgresql/data
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    healthcheck:
      # Over TCP: while it initialises, the server answers on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, moot]
      interval: 3s
      retries: 40

  temporal-schema:
    image: temporalio/admin-tools:1.31.0
    restart: on-failure:3
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      SQL_PASSWORD: *password
    entrypoint: [/bin/sh, -ec]
    command:
      - |
        migrate() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u moot --db $$1"
          $$tool setup-schema -v 0.0
          $$tool update-schema -d /etc/temporal/schema/postgresql/v12/$$2/versioned
        }
        migrate temporal temporal
        migrate temporal_visibility visibility

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on:
      temporal-schema: { condition: service_completed_successfully }
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: moot
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/tuning.yaml
    configs:
      - { source: tuning, target: /etc/temporal/tuning.yaml }
    ports:
      - 127.0.0.1:${TEMPORAL_PORT:-7233}:7233
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, '7233']
      interval: 3s
      retries: 60

  temporal-namespace:
    image: temporalio/admin-tools:1.31.0
    restart: on-failure:3
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [/bin/sh, -ec]
    command:
      - |
        retry() { for attempt in $$(seq 30); do "$$@" && return; sleep 2; done; return 1; }
        namespace() {
          temporal operator namespace describe -n default ||
            temporal operator namespace create -n default --retention 87600h
        }
        retry namespace
        for name in MootClient MootProtocol MootStatus; do
          retry temporal operator search-attribute create -n default --name $$name --type Keyword
        done

  temporal-ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports:
      - 127.0.0.1:${TEMPORAL_UI_PORT:-8233}:8080
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8080/']
      interval: 10s
      retries: 6

  worker: &worker
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 2m
    depends_on:
      postgres: { condition: service_healthy }
      temporal-namespace: { condition: service_completed_successfully }
    # The providers' keys. What follows overrides the settings in it that are meant for the host.
    env_file:
      - { path: .env, required: false }
    environment: &environment
      TEMPORAL_ADDRESS: temporal:7233
      MOOT_DATABASE_URL: postgres://moot:${POSTGRES_PASSWORD:-moot}@postgres:5432/moot
      MOOT_ENCRYPTION_KEY: ${MOOT_ENCRYPTION_KEY:-}
      MOOT_HOME: /var/lib/moot
      MOOT_CONFIG: ''
      OLLAMA_HOST: ${WORKER_OLLAMA_HOST:-http://ollama:11434}
    volumes:
      - ./deployment:/etc/moot:ro
    healthcheck:
      test: [CMD, moot, status]
      interval: 30s
      timeout: 10s

  # Within its container it listens beyond loopback, so it starts only with MOOT_API_TOKEN or named tokens.
  web:
    <<: *worker
    command: [serve, --host, 0.0.0.0, --port, '8420']
    stop_grace_period: 10s
    environment:
      <<: *environment
      MOOT_TEMPORAL_UI_URL: http://127.0.0.1:${TEMPORAL_UI_PORT:-8233}
    ports:
      - 127.0.0.1:${MOOT_PORT:-8420}:8420
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8420/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 30s
      timeout: 10s

  ollama:
    image: ollama/ollama:0.24.0
    profiles: [ollama]
    restart: unless-stopped
    volumes:
      - ollama:/root/.ollama
    ports:
      - 127.0.0.1:${OLLAMA_PORT:-11434}:11434
    healthcheck:
      test: [CMD, ollama, list]
      interval: 10s
      retries: 6

configs:
  databases:
    content: |
      CREATE DATABASE temporal;
      CREATE DATABASE temporal_visibility;
  tuning:
    content: |
      system.enableActivityEagerExecution:
        - value: true

volumes:
  postgres:
  ollama:
