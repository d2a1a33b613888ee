# docs/production.md explains this. Settings go in a file named .env, beside this one.
name: knowledgebase

x-knowledgebase: &knowledgebase
  hostname: knowledgebase  # the archive's size is recorded by the machine's name
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment:
    # A proxy on the host reaches the container from Docker's own network.
    KB_TRUSTED_PROXIES: ${KB_TRUSTED_PROXIES:-172.16.0.0/12}
  ports:
    - 127.0.0.1:8000:8000
  volumes:
    - data:/data
  depends_on:
    mariadb:
      condition: service_healthy
      required: false
  logging:
    driver: local  # which bounds the log's size

services:
  plain:
    <<: *knowledgebase
    profiles: ["", plain]  # the first applies when no profile is named
    build:
      context: .
      target: plain
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # In place of `plain`.
  browser:
    <<: *knowledgebase
    profiles: [browser]
    build:
      context: .
      target: browser
    shm_size: 512m
    # Chromium's own sandbox needs user namespaces, which Docker's default filter refuses.
    security_opt: ["no-new-privileges:true", "seccomp=unconfined"]

  mariadb:
    profiles: [mariadb]
    image: mariadb:10.11
    restart: unless-stopped
    command: [--character-set-server=utf8mb4, --max-allowed-packet=64M, --innodb-buffer-pool-size=256M]
    environment:
      MARIADB_DATABASE: knowledgebase
      MARIADB_USER: knowledgebase
      MARIADB_PASSWORD: ${MARIADB_PASSWORD:-}
      MARIADB_RANDOM_ROOT_PASSWORD: "1"
    volumes:
      - mariadb:/var/lib/mysql
    healthcheck:
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]
      interval: 10s
      start_period: 2m
    logging:
      driver: local

volumes:
  data:
  mariadb:
