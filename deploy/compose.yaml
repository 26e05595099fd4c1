# Two servers on one Postgres, behind a proxy. See docs/deploying.md.
name: waystone

x-server: &server
  build: ..
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    WAYSTONE_DATABASE_URL: postgres://waystone:${POSTGRES_PASSWORD:?choose one of letters and digits}@postgres/waystone
    WAYSTONE_PUBLIC_URL: http://localhost:7420
    WAYSTONE_METRICS_LISTEN: :7421
    WAYSTONE_DRAIN_DELAY: 3s
    # Only the containers of this file can reach a server.
    WAYSTONE_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  healthcheck:
    test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:7420/healthz"]
    interval: 5s
    start_period: 1m

services:
  server-1: *server
  server-2: *server

  proxy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [server-1, server-2]
    ports: ["127.0.0.1:7420:7420"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro"]

  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: waystone
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, waystone]
      interval: 2s
      start_period: 1m

volumes:
  postgres:
