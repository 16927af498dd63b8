# The images hold dependencies only: Nextflow brings the code from bin/. build.sh fills the context.
# The base must be Debian 12, or another with apt whose python3 is 3.11.
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BASE_IMAGE} AS core
# Nextflow measures tasks with ps.
RUN apt-get update -qq \
    && apt-get install -qq --no-install-recommends procps python3 > /dev/null \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 hicdelta
COPY core /usr/local/lib/python3.11/dist-packages
RUN python3 -c "import cooler"
# Under Docker and Podman the image is read-only, and the user is another.
ENV LANG=C.UTF-8 MPLCONFIGDIR=/tmp/matplotlib PYTHONNOUSERSITE=1
# AWS Batch copies bin/ into the working folder, and Google Batch into the home.
ENV HOME=/home/hicdelta
WORKDIR /home/hicdelta
USER 1000

FROM core AS report
COPY report /usr/local/lib/python3.11/dist-packages
