# Docker's default of 1,024 would allow about 1,000 players a node, and 500 through the proxy.
x-open-files: &open-files
  nofile:
    soft: 131072
    hard: 131072

x-node: &node
  build: .
  ulimits: *open-files
  environment:
    BASEPYRAMID_REDIS_URL: redis://redis:6379/0
    # Nodes are not published, so only the proxy can reach them from these.
    BASEPYRAMID_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  depends_on:
    redis:
      condition: service_healthy
  restart: unless-stopped

services:
  proxy:
    image: nginx:1.28-alpine
    ulimits: *open-files
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
    ports:
      - "8765:8765"
    depends_on:
      node1:
        condition: service_healthy
      node2:
        condition: service_healthy
    healthcheck:
      test: ["CMD", "wget", "-qO-", "http://127.0.0.1:8765/healthz"]
      interval: 5s
      timeout: 3s
    restart: unless-stopped

  node1: *node
  node2: *node

  backup:
    <<: *node
    entrypoint: ["sh", "/daily-backups.sh"]
    volumes:
      - ./deploy/daily-backups.sh:/daily-backups.sh:ro
      - backups:/data
    healthcheck:
      test: ["CMD-SHELL", "find . -name 'backup-*.jsonl' -mmin -1500 | grep -q ."]
      start_period: 10m

  redis:
    image: redis:8-alpine
    # When Redis is full, play stops and nothing is lost. Nodes warn from 80% of this.
    command: >-
      redis-server --appendonly yes --appendfsync always
      --maxmemory ${REDIS_MAXMEMORY:-1gb} --maxmemory-policy noeviction
    volumes:
      - redis:/data
    healthcheck:
      # redis-cli exits 0 even while Redis answers that it is still loading.
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 2s
      timeout: 2s
      retries: 30
    restart: unless-stopped

volumes:
  redis:
  backups:
