# Run docker/make-env.sh once, then one of these. docs/organizing/running-a-server.md explains them.
#   docker compose up                    one server on PostgreSQL, and a runner
#   docker compose --profile demo up     the same, with an example tournament
#   docker compose --profile gpu up --scale fogline=0                       a server with a GPU
#   docker compose --profile cluster up --scale fogline=0 --scale node=3    nodes behind a proxy
name: fogline

x-settings: &settings
  FOGLINE_DATABASE_URL: postgresql://fogline@postgres/fogline
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?run docker/make-env.sh first}
  FOGLINE_ADMIN_TOKEN: ${FOGLINE_ADMIN_TOKEN:-}
  FOGLINE_REGISTRATION: ${FOGLINE_REGISTRATION:-}
  FOGLINE_INVITE_CODE: ${FOGLINE_INVITE_CODE:-}
  FOGLINE_GAMES: ${FOGLINE_GAMES:-}
  FOGLINE_LOG_FORMAT: ${FOGLINE_LOG_FORMAT:-}
  FOGLINE_RUNNER_TOKEN: ${FOGLINE_RUNNER_TOKEN:-}
  FOGLINE_RUNNER_TIMEOUT_S: ${FOGLINE_RUNNER_TIMEOUT_S:-}
  # A runner starts unasked here, so a stranger who registers may not run code on it.
  FOGLINE_UPLOADS: ${FOGLINE_UPLOADS:-entrants}
  FOGLINE_UPLOAD_MB: ${FOGLINE_UPLOAD_MB:-}
  FOGLINE_UPLOADS_PER_DAY: ${FOGLINE_UPLOADS_PER_DAY:-}
  FOGLINE_STORAGE_MB: ${FOGLINE_STORAGE_MB:-}
  FOGLINE_LOG_DAYS: ${FOGLINE_LOG_DAYS:-}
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

# The one service that is the site, to visitors and to runners.
x-site: &site
  ports: ["${FOGLINE_PUBLISH:-8000}:8000"]
  networks:
    default:
    runners:
      aliases: [site]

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
    <<: [*server, *site]
    # Compose can only add services by profile, so the gpu and cluster profiles need this at 0.
    scale: ${FOGLINE_SINGLE_SERVER:-1}

  runner:
    build:
      context: .
      target: runner
      args:
        PACKAGES: ${FOGLINE_RUNNER_PACKAGES-g++ make nodejs}
        LIBRARIES: ${FOGLINE_RUNNER_LIBRARIES:-}
    # None if .env has no token for it.
    scale: 0${FOGLINE_RUNNER_TOKEN:+${FOGLINE_RUNNERS:-1}}
    init: true
    restart: unless-stopped
    cap_drop: [ALL]
    # Docker's own profiles and its masked /proc keep bubblewrap from making a sandbox.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    networks: [runners]
    ulimits:
      nofile: 65536
    environment:
      FOGLINE_TOKEN: ${FOGLINE_RUNNER_TOKEN:-}
      FOGLINE_RUNNER_SLOTS: ${FOGLINE_RUNNER_SLOTS:-}
      FOGLINE_CACHE_MB: ${FOGLINE_CACHE_MB:-}
      FOGLINE_LOG_FORMAT: ${FOGLINE_LOG_FORMAT:-}
      FOGLINE_BOT_MEMORY_MB: ${FOGLINE_BOT_MEMORY_MB:-}
      FOGLINE_BOT_PROCESSES: ${FOGLINE_BOT_PROCESSES:-}
      FOGLINE_BOT_DISK_MB: ${FOGLINE_BOT_DISK_MB:-}
      FOGLINE_BOT_OUTPUT_MB: ${FOGLINE_BOT_OUTPUT_MB:-}
      FOGLINE_BOT_SIZE_MB: ${FOGLINE_BOT_SIZE_MB:-}
      FOGLINE_BOT_BUILD_S: ${FOGLINE_BOT_BUILD_S:-}

  demo:
    profiles: [demo]
    build: .
    init: true
    command: [sh, /opt/fogline/examples/course/demo.sh, "http://fogline:8000"]
    environment:
      FOGLINE_ADMIN_TOKEN: ${FOGLINE_ADMIN_TOKEN:-}
    healthcheck:
      disable: true
    depends_on:
      fogline: *healthy

  fogline-gpu:
    <<: [*server, *site]
    profiles: [gpu]
    build:
      context: .
      args:
        EXTRAS: cluster,gpu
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
      FOGLINE_NATS_REPLICAS: ${FOGLINE_NATS_REPLICAS:-}
      FOGLINE_CAPACITY: ${FOGLINE_CAPACITY:-}
      # Nodes are not published, so only the proxy can claim to speak for an address.
      FORWARDED_ALLOW_IPS: "*"
    depends_on:
      postgres: *healthy
      nats: *healthy

  proxy:
    <<: *site
    profiles: [cluster]
    image: caddy:2-alpine
    restart: unless-stopped
    environment:
      # A node's container has this name, and then its number.
      NODE_PREFIX: ${COMPOSE_PROJECT_NAME}-node-
      TRUSTED_PROXIES: ${TRUSTED_PROXIES:-127.0.0.1}
    volumes: ["./docker/Caddyfile:/etc/caddy/Caddyfile:ro"]
    depends_on:
      node: *healthy

networks:
  # It leads to the site alone: not to the database, NATS or the internet.
  runners:
    internal: true

volumes:
  database:
  queue:
