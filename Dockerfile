FROM python:3.11-slim

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --requirement /tmp/requirements.txt
COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source \
    && useradd --system --create-home --home-dir /data crowdplatform

USER crowdplatform
ENV CROWDPLATFORM_HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["crowdplatform"]
CMD ["serve", "--host", "0.0.0.0"]
