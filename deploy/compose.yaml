# Set the three required variables in deploy/.env, then: docker compose -f deploy/compose.yaml up -d --build
# Put an HTTPS proxy, such as deploy/nginx.conf, in front of port 8000.
name: crowdplatform

x-app: &app
  build: ..
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    CROWDPLATFORM_URL: ${CROWDPLATFORM_URL:?the public address, such as https://crowd.example.org}
    CROWDPLATFORM_SECRET_KEY: ${CROWDPLATFORM_SECRET_KEY:?run openssl rand -hex 32}
    # A proxy on the host reaches the container from Docker's gateway.
    CROWDPLATFORM_TRUSTED_PROXIES: ${CROWDPLATFORM_TRUSTED_PROXIES:-172.16.0.0/12,192.168.0.0/16}
    DATABASE_URL: postgres://crowdplatform:${POSTGRES_PASSWORD:?run openssl rand -hex 16}@database/crowdplatform
  depends_on:
    database:
      condition: service_healthy

services:
  web:
    <<: *app
    command: serve --only web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  jobs:
    <<: *app
    command: serve --only jobs

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: crowdplatform
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, crowdplatform]
      interval: 5s

volumes:
  database:
