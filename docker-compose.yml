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

volumes:
  data:
  models:
