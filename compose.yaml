# Two App processes that share one queue. Put a proxy that ends TLS in front of their ports.
services:
  app:
    build: .
    env_file: .env
    environment:
      REDIS_URL: redis://redis:6379
      WEBHOOK_PROXY_URL: "" # A relay is for development: anyone with its address can read what passes through.
    ports:
      - "127.0.0.1:3000-3001:3000"
    deploy:
      replicas: 2
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s

  # Redis needs no volume: all that lasts is on GitHub, and a sweep refills the queue.
  redis:
    image: redis:7-alpine
    command: ["redis-server", "--save", "", "--maxmemory-policy", "noeviction"]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s
    restart: unless-stopped
