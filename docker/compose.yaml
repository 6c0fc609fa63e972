# See docs/servers.md. Both servers share the password in TOPICSIG_PASSWORD, and listen on loopback alone.
# There is no default password: without one, PostgreSQL refuses to start.
name: topicsig

services:
  elasticsearch:
    image: elasticsearch:8.19.21
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${TOPICSIG_PASSWORD:-}
      ES_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test: curl -fsS -u "elastic:$$ELASTIC_PASSWORD" "http://localhost:9200/_cluster/health?wait_for_status=yellow&timeout=4s"
      interval: 5s
      timeout: 6s
      retries: 40

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: topicsig
      POSTGRES_PASSWORD: ${TOPICSIG_PASSWORD:-}
      POSTGRES_INITDB_ARGS: -E UTF8
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h localhost -U topicsig
      interval: 5s
      timeout: 5s
      retries: 20

  topicsig:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      TOPICSIG_ELASTICSEARCH_URL: http://elasticsearch:9200
      TOPICSIG_ELASTICSEARCH_PASSWORD: ${TOPICSIG_PASSWORD:-}
      TOPICSIG_POSTGRES_URL: postgresql://topicsig@postgres/topicsig
      HOME: /tmp
      PGPASSWORD: ${TOPICSIG_PASSWORD:-}
    volumes:
      - ${TOPICSIG_DATA:-${PWD}}:/data
    depends_on:
      elasticsearch:
        condition: service_healthy
      postgres:
        condition: service_healthy

volumes:
  elasticsearch:
  postgres:
