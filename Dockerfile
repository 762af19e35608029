FROM node:22-bookworm-slim AS node

FROM rust:1.95-bookworm AS build
# The server's build script builds the page with npm.
COPY --from=node /usr/local/ /usr/local/
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked && cp target/release/reins /reins

FROM debian:bookworm-slim
# Certificates are for a hosted model, and curl is for the health check.
# Versions are not pinned, since Debian keeps only the latest, with its security fixes.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home reins \
    && install -d -o reins -g reins -m 700 /data
COPY --from=build /reins /usr/local/bin/reins
USER 10001
ENV REINS_DATA_DIR=/data
VOLUME /data
EXPOSE 7346
HEALTHCHECK --interval=30s --timeout=5s CMD ["curl", "-fsS", "http://127.0.0.1:7346/api/health"]
ENTRYPOINT ["reins"]
CMD ["serve", "--host", "0.0.0.0", "--port", "7346"]
