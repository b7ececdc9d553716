# Settings, such as SMTP_URL and the three OIDC_ ones, go in a .env file beside this one: see docs/docker.md.
name: robotswatch

# The image brings the health check for both.
x-robotswatch: &robotswatch
  build: .
  init: true
  restart: unless-stopped
  # Long enough for running checks and deliveries to finish.
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment:
    HOST: 0.0.0.0
    PORT: '3000'
    WORKER_PORT: '3000'
    PUBLIC_URL: ${PUBLIC_URL:-http://localhost:3000}
    DATABASE_URL: postgres://robotswatch:${POSTGRES_PASSWORD:-robotswatch}@postgres/robotswatch
  depends_on:
    postgres:
      condition: service_healthy
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  web:
    <<: *robotswatch
    command: [web]
    ports: ['127.0.0.1:3000:3000']

  worker:
    <<: *robotswatch
    command: [worker]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: robotswatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-robotswatch}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the Unix socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=robotswatch]
      interval: 5s
      timeout: 5s
      retries: 12

  mailpit:
    image: axllent/mailpit:v1.31
    profiles: [mailpit]
    restart: unless-stopped
    ports: ['127.0.0.1:8025:8025']

volumes:
  postgres:
