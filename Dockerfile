# Any Debian-based image with Python 3.11 or later will do.
ARG BASE_IMAGE=docker.io/library/python:3.13-slim
FROM ${BASE_IMAGE}

# tini reaps the runners that outlive the worker that started them.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 gpl \
    && install --directory --owner gpl --mode 700 /data /var/cache/numba \
    && python3 -m venv /opt/venv

ENV PATH=/opt/venv/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    GPL_DATA_DIR=/data \
    NUMBA_CACHE_DIR=/var/cache/numba

COPY requirements.txt /tmp/source/
RUN pip install --no-cache-dir --requirement /tmp/source/requirements.txt

# "[dask]" adds the client for a Dask cluster.
ARG EXTRAS=""
COPY pyproject.toml README.md /tmp/source/
COPY assets /tmp/source/assets
COPY gpl_dashboard /tmp/source/gpl_dashboard
# numba trusts its cache only while the sources' times are unchanged, and a layer may round them.
RUN pip install --no-cache-dir "/tmp/source${EXTRAS}" \
    && find /opt/venv/lib/*/site-packages/gpl_dashboard -name '*.py' -exec touch --date=2020-01-01 {} + \
    && python -m compileall -q /opt/venv/lib/*/site-packages/gpl_dashboard \
    && rm -rf /tmp/source

USER gpl
WORKDIR /home/gpl
# Compile every kernel now, so that the first click does not wait for it.
RUN python -m gpl_dashboard.runs.warm_up

VOLUME /data
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8050/healthz')"]
ENTRYPOINT ["tini", "--"]
CMD ["gpl-dashboard", "serve", "--host", "0.0.0.0", "--port", "8050", "--workers", "3"]
