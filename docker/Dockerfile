FROM python:3.14-slim
COPY pyproject.toml README.md LICENSE /source/
COPY sql /source/sql
COPY topicsig /source/topicsig
RUN pip install --no-cache-dir "/source[demo,plot,web]" && rm -r /source && useradd --create-home topicsig
USER topicsig
WORKDIR /data
ENTRYPOINT ["topicsig"]
CMD ["--help"]
