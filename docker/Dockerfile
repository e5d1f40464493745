# From the repository's root:
#   docker build -f docker/Dockerfile --target cpu -t kgstore .
#   docker build -f docker/Dockerfile --target cuda -t kgstore:cuda .
FROM python:3.12-slim-bookworm AS base
ENV PIP_NO_CACHE_DIR=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1 \
    KGSTORE_HOME=/home/kgstore/data \
    KGSTORE_CACHE=/home/kgstore/cache
RUN useradd --create-home --uid 1000 kgstore \
    && install -d -o kgstore -g kgstore "$KGSTORE_HOME" "$KGSTORE_CACHE" /questions
COPY pyproject.toml README.md LICENSE /src/
COPY kgstore /src/kgstore
COPY cli /src/cli
COPY cypher /src/cypher
WORKDIR /questions
EXPOSE 8474
# The first start downloads the models.
HEALTHCHECK --interval=10s --timeout=10s --start-period=30m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8474); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["kgstore"]
CMD ["serve", "--host", "0.0.0.0"]

# PyTorch's default build for Linux brings its own CUDA libraries; the host supplies the driver.
FROM base AS cuda
RUN pip install /src
USER 1000

FROM base AS cpu
# The index of PyTorch's CPU-only build, from https://pytorch.org/get-started/locally/.
# Without it the image still runs on a CPU, and is about 5 GB larger.
ARG TORCH_INDEX=""
RUN if [ -n "$TORCH_INDEX" ]; then pip install --index-url "$TORCH_INDEX" "torch>=2.11,<2.17"; fi \
    && pip install /src
USER 1000
