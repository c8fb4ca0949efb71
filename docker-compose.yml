# Run docker/make-env.sh once, then one of these. docs/organizing/running-a-server.md explains them.
#   docker compose up                                     one server on PostgreSQL
#   docker compose --profile demo up                      the same, with an example tournament
#   docker compose --profile gpu up                       one server, with its batches on a GPU
#   docker compose --profile cluster up --scale node=3    nodes on NATS, behind a proxy
name: fogline

x-settings: &settings
  FOGLINE_DATABASE_URL: postgresql://fogline@postgres/fogline
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?run docker/make-env.sh first}
  FOGLINE_ADMIN_TOKEN: ${FOGLINE_ADMIN_TOKEN:-}
  FOGLINE_REGISTRATION: ${FOGLINE_REGISTRATION:-}
  FOGLINE_INVITE_CODE: ${FOGLINE_INVITE_CODE:-}
  FOGLINE_GAMES: ${FOGLINE_GAMES:-}
  FOGLINE_LOG_FORMAT: ${FOGLINE_LOG_FORMAT:-}
  FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}

x-server: &server
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 20s
  ulimits:
    nofile: 65536
  environment: *settings
  depends_on:
    postgres: &healthy
      condition: service_healthy

x-ports: &published ["${FOGLINE_PUBLISH:-8000}:8000"]

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: fogline
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the first start answers on the local socket before it is ready.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=fogline]
      interval: 2s
      retries: 60

  fogline:
    <<: *server
    # The empty name is the profile in force when none is given. The others replace this service.
    profiles: ["", demo]
    ports: *published

  demo:
    profiles: [demo]
    build: .
    init: true
    command:
      - fogline
      - tournament
      - run
      - /opt/fogline/examples/contest/contest.toml
      - --server=http://fogline:8000
    environment:
      FOGLINE_ADMIN_TOKEN: ${FOGLINE_ADMIN_TOKEN:-}
    healthcheck:
      disable: true
    depends_on:
      fogline: *healthy

  fogline-gpu:
    <<: *server
    profiles: [gpu]
    build:
      context: .
      args:
        EXTRAS: cluster,gpu
    ports: *published
    environment:
      <<: *settings
      FOGLINE_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

  nats:
    profiles: [cluster]
    image: nats:2.11-alpine
    restart: unless-stopped
    command:
      - --jetstream
      - --store_dir=/data
      - --http_port=8222
      - --user=fogline
      - --pass=${NATS_PASSWORD:?run docker/make-env.sh first}
    volumes: ["queue:/data"]
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      retries: 30

  node:
    <<: *server
    profiles: [cluster]
    environment:
      <<: *settings
      FOGLINE_NATS_URL: nats://fogline:${NATS_PASSWORD}@nats:4222
      FOGLINE_CAPACITY: ${FOGLINE_CAPACITY:-}
      # Nodes are not published, so only the proxy can claim to speak for an address.
      FORWARDED_ALLOW_IPS: "*"
    depends_on:
      postgres: *healthy
      nats: *healthy

  proxy:
    profiles: [cluster]
    image: caddy:2-alpine
    restart: unless-stopped
    ports: *published
    environment:
      TRUSTED_PROXIES: ${TRUSTED_PROXIES:-127.0.0.1}
    volumes: ["./docker/Caddyfile:/etc/caddy/Caddyfile:ro"]
    depends_on:
      node: *healthy

volumes:
  database:
  queue:
