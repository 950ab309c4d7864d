FROM python:3.13-slim

WORKDIR /src
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --create-home --uid 10001 basepyramid

USER 10001
WORKDIR /home/basepyramid
ENV BASEPYRAMID_HOST=0.0.0.0
EXPOSE 8765
ENTRYPOINT ["basepyramid"]
CMD ["serve"]
