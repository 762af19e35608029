# `docker compose up` prints the address to open, with its token. See docs/install.md.
services:
  reins:
    build: .
    restart: unless-stopped
    ports:
      - "127.0.0.1:7346:7346"
    environment:
      # Each is passed on only if it is set.
      - REINS_TOKEN
      - REINS_MODEL
      - REINS_PROVIDER
      - REINS_BASE_URL
      - REINS_API_KEY
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

  # A local model, which Reins reaches at http://ollama:11434/v1.
  ollama:
    image: ollama/ollama
    profiles: [ollama]
    restart: unless-stopped
    environment:
      OLLAMA_CONTEXT_LENGTH: "16384"
    volumes:
      - models:/root/.ollama

  # A standalone Spark cluster. It has no password, so no port is published; see docs/export.md.
  spark-master: &spark
    image: apache/spark:${SPARK_VERSION:-4.0.1}
    profiles: [spark]
    command: /opt/spark/bin/spark-class org.apache.spark.deploy.master.Master --host spark-master
    networks: [spark]
    volumes:
      - ${SPARK_DATA:-./spark-data}:/data

  spark-worker:
    <<: *spark
    command: /opt/spark/bin/spark-class org.apache.spark.deploy.worker.Worker spark://spark-master:7077
    depends_on: [spark-master]
    deploy:
      replicas: 2

networks:
  spark:

volumes:
  data:
  models:
