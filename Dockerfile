FROM python:3.14-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/tirai && /opt/tirai/bin/pip install --no-cache-dir .

FROM python:3.14-slim
COPY --from=build /opt/tirai /opt/tirai
RUN useradd --create-home --uid 1000 tirai && install -d -o tirai -m 700 /data
USER tirai
ENV PATH=/opt/tirai/bin:$PATH TIRAI_HOME=/data PYTHONUNBUFFERED=1
EXPOSE 8765
ENTRYPOINT ["tirai"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8765"]
