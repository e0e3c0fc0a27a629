# Two nodes on one Redis and one MySQL, at http://127.0.0.1:7380 and :7381.
# See README.md beside this file.
name: laurel

x-node: &node
  build: {context: .., dockerfile: examples/Dockerfile}
  environment:
    LAUREL_ADMIN_KEY: ${LAUREL_ADMIN_KEY:?set it to a long random text}
    LAUREL_REDIS: redis://redis:6379
    LAUREL_MYSQL: laurel:${MYSQL_PASSWORD:?set it to a long random text}@tcp(mysql:3306)/laurel
  depends_on:
    redis: {condition: service_healthy}
    mysql: {condition: service_healthy}
  restart: unless-stopped

services:
  node1:
    <<: *node
    ports: ["127.0.0.1:7380:7380"]

  node2:
    <<: *node
    ports: ["127.0.0.1:7381:7380"]

  # Redis holds only an index, which the nodes rebuild from MySQL, so it saves nothing.
  redis:
    image: redis:8
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30
    restart: unless-stopped

  mysql:
    image: mysql:8.4
    environment:
      MYSQL_DATABASE: laurel
      MYSQL_USER: laurel
      MYSQL_PASSWORD: ${MYSQL_PASSWORD}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["mysql:/var/lib/mysql"]
    healthcheck:
      # Over TCP, as the server that sets up the database listens only on a socket.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1]
      interval: 2s
      retries: 90
    restart: unless-stopped

volumes:
  mysql:
