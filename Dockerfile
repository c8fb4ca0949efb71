FROM python:3.11-slim-bookworm AS build
ARG EXTRAS=cluster
WORKDIR /source
COPY . .
RUN sh docker/install.sh /opt/fogline "$EXTRAS"

FROM python:3.11-slim-bookworm AS base
# For the runner's sandbox. Debian keeps only its newest build, so a pinned version would vanish.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/fogline /opt/fogline
COPY examples /opt/fogline/examples
# Kernels are compiled for the CPU that built the image. On another, the server adds its own.
RUN useradd --uid 10001 --create-home fogline \
    && install -d -o fogline /data \
    && chown -R fogline /opt/fogline/kernels
ENV PATH=/opt/fogline/bin:$PATH \
    NUMBA_CACHE_DIR=/opt/fogline/kernels \
    FOGLINE_DATA_DIR=/data

FROM base AS runner
# What bots may use, with spaces between: Debian's packages, and Python's.
ARG PACKAGES="g++ make nodejs"
ARG LIBRARIES=""
# hadolint ignore=DL3008,SC2086
RUN apt-get update \
    && apt-get install --yes --no-install-recommends $PACKAGES \
    && rm -rf /var/lib/apt/lists/*
COPY docker/add-libraries.sh /opt/
RUN PATH=/usr/local/bin:$PATH sh /opt/add-libraries.sh /opt/fogline "$LIBRARIES"
USER 10001
WORKDIR /tmp
CMD ["fogline", "runner", "--server", "http://site:8000"]

FROM base
USER 10001
VOLUME /data
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=5s --timeout=5s --start-period=5m \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["fogline", "serve", "--host", "0.0.0.0", "--port", "8000"]
