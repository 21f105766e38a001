# `docker compose up --build` serves http://127.0.0.1:8000, to this computer only.
# To let others in, set these in the environment or in a file named .env:
#   BATTLESHIP_HOST=0.0.0.0
#   BATTLESHIP_PUBLIC_URL=http://your-address:8000
name: battleship

services:
  server:
    build: .
    init: true
    restart: unless-stopped
    ports:
      - "${BATTLESHIP_HOST:-127.0.0.1}:${BATTLESHIP_PORT:-8000}:8000"
    environment:
      BATTLESHIP_REDIS_URL: redis://redis:6379
      BATTLESHIP_PUBLIC_URL: ${BATTLESHIP_PUBLIC_URL:-}
      BATTLESHIP_TURN_SECONDS: ${BATTLESHIP_TURN_SECONDS:-30}
    depends_on:
      redis:
        condition: service_healthy

  # It holds every fleet, so its port is not published: only the server can reach it.
  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    command:
      [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction, --save, ""]
    volumes:
      - games:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      timeout: 3s
      retries: 5
      start_period: 2m

volumes:
  games:
