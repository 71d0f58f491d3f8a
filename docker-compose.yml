# The API, workers, Redis and PostgreSQL. See docs/deployment.md for the two secrets in .env.
name: tirai

x-tirai: &tirai
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    TIRAI_DATABASE_URL: postgresql://tirai@postgres/tirai
    # Outside the URL, so that any character may be in it.
    PGPASSWORD: ${POSTGRES_PASSWORD:?run `python3 scripts/make_env.py` to create .env}
    TIRAI_REDIS_URL: redis://redis:6379/0
    TIRAI_SECRET_KEY: ${TIRAI_SECRET_KEY:?run `python3 scripts/make_env.py` to create .env}
  networks: [default, storage]
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-often: &often
  interval: 10s
  timeout: 5s
  retries: 5
  start_period: 30s

services:
  api:
    <<: *tirai
    command: [serve, --host, 0.0.0.0, --port, "8765"]
    ports: ["127.0.0.1:8765:8765"]
    healthcheck:
      <<: *often
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8765/healthz", timeout=4)

  worker:
    <<: *tirai
    command: [worker]
    deploy:
      replicas: 2
    healthcheck:
      <<: *often
      # Healthy while Redis lists a worker from this container.
      test:
        - CMD
        - python
        - -c
        - >-
          import os, redis, rq, socket;
          workers = rq.Worker.all(redis.from_url(os.environ["TIRAI_REDIS_URL"]));
          assert any(worker.hostname == socket.gethostname() for worker in workers)

  redis:
    image: redis:8-alpine
    # Redis holds only job ids, which Tirai queues again from PostgreSQL.
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped
    networks: [storage]
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, ping]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: tirai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run `python3 scripts/make_env.py` to create .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [storage]
    healthcheck:
      <<: *often
      # Over TCP: during its first start the server answers on its socket before it is ready.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tirai]

networks:
  storage:
    internal: true

volumes:
  postgres:
