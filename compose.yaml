services:
  dashboard:
    build: .
    ports:
      - "8050:8050"
    volumes:
      - data:/data
    # Each is passed on if it is set in the shell or in .env. See docs/deployment.md.
    environment:
      - GPL_TOKEN
      - GPL_URL_PREFIX
      - GPL_SCHEDULER
      - GPL_CORES
      - GPL_MEMORY_MB
      - GPL_MAX_RUNS
      - GPL_MAX_QUEUE
      - GPL_SMALL_SECONDS
    restart: unless-stopped

volumes:
  data:
