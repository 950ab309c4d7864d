FROM python:3.13-slim

# For the built-in store, which would otherwise download Redis as each container starts.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server \
    && rm -r /var/lib/apt/lists/*

WORKDIR /src
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home --uid 10001 basepyramid \
    && install --directory --owner 10001 --mode 700 /data

USER 10001
WORKDIR /data
VOLUME /data
ENV BASEPYRAMID_HOST=0.0.0.0
ENV BASEPYRAMID_PORT=8765
ENV BASEPYRAMID_DATA_DIR=/data
EXPOSE 8765
HEALTHCHECK --interval=5s --timeout=3s --start-period=15s \
    CMD python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:$BASEPYRAMID_PORT/healthz')"
ENTRYPOINT ["basepyramid"]
CMD ["serve"]
