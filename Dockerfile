# compose.yaml builds this, and docs/production.md explains it. The target `browser` adds Chromium.
FROM python:3.11-slim-bookworm AS build
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends build-essential libmariadb-dev pkg-config \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY requirements.txt ./
RUN python -m venv /opt/knowledgebase \
    && /opt/knowledgebase/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/knowledgebase/bin/pip install --no-cache-dir --constraint requirements.txt ".[mysql,redis]"

FROM python:3.11-slim-bookworm AS base
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libmariadb3 tesseract-ocr \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home knowledgebase \
    && install --directory --mode 700 --owner knowledgebase --group knowledgebase /data
COPY --from=build /opt/knowledgebase /opt/knowledgebase
ENV PATH=/opt/knowledgebase/bin:$PATH KB_DATA_DIR=/data PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data
EXPOSE 8000
# An upgrade backs up and migrates before the site answers, which can take minutes.
HEALTHCHECK --interval=30s --timeout=10s --start-period=10m \
    CMD ["python", "-c", "from urllib import request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/health/workers')"]
CMD ["knowledgebase", "start", "--host", "0.0.0.0"]

FROM base AS browser
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/*
COPY requirements-dev.txt /tmp/
RUN pip install --no-cache-dir --constraint /tmp/requirements-dev.txt playwright
ENV KB_BROWSER=/usr/bin/chromium
USER 10001

FROM base AS plain
USER 10001
