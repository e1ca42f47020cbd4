# PostgreSQL, Temporal, two web processes behind HTTPS, and two workers.
# Settings go in .env beside this file. Not yet run: see docs/operations.md.
name: clara

x-clara: &clara
  build: .
  env_file: .env
  environment:
    CLARA_DATABASE_URL: postgresql://clara@postgres/clara
    PGPASSWORD: ${POSTGRES_PASSWORD}
    CLARA_TEMPORAL_ADDRESS: temporal:7233
  volumes: [home:/var/lib/clara]
  depends_on:
    postgres: {condition: service_healthy}
    temporal: {condition: service_healthy}
  deploy: {replicas: 2}
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

services:
  serve:
    <<: *clara
    command: [serve]

  worker:
    <<: *clara
    command: [worker, --port, "8000"]

  proxy:
    image: caddy:2
    command: [caddy, reverse-proxy, --from, "${CLARA_PUBLIC_URL:?set it in .env}", --to, "serve:8000"]
    ports: ["80:80", "443:443"]
    volumes: [certificates:/data]
    depends_on: [serve]
    restart: unless-stopped

  postgres:
    image: postgres:17
    # Each Clara process opens up to 24 connections, and Temporal has pools of its own.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: clara
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, clara]
      interval: 5s
      retries: 24
    restart: unless-stopped

  # It has no authentication, so its port is not published.
  temporal:
    image: temporalio/auto-setup:1.29.1
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: clara
      POSTGRES_PWD: ${POSTGRES_PASSWORD}
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --namespace, default, --address, "temporal:7233"]
      interval: 5s
      retries: 36
    restart: unless-stopped

volumes:
  certificates:
  database:
  home:
