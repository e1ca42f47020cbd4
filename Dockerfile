# Not yet built: see docs/operations.md.
FROM python:3.11-slim AS build
WORKDIR /source
RUN python -m venv /opt/clara
COPY requirements.txt requirements-dev.txt ./
RUN /opt/clara/bin/pip install --no-cache-dir -r requirements.txt -c requirements-dev.txt sentry-sdk
COPY . .
RUN /opt/clara/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
COPY --from=build /opt/clara /opt/clara
RUN useradd --create-home --uid 10001 clara && install -d -o clara -m 700 /var/lib/clara
USER clara
ENV PATH=/opt/clara/bin:$PATH CLARA_HOME=/var/lib/clara CLARA_HOST=0.0.0.0
WORKDIR /var/lib/clara
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
ENTRYPOINT ["clara"]
CMD ["serve"]
