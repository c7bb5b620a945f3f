# For OSS-Fuzz's projects/weir/. Set WEIR_REPOSITORY, and main_repo in project.yaml, to the project's URL.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
ARG WEIR_REPOSITORY
RUN git clone --depth 1 "$WEIR_REPOSITORY" weir
WORKDIR $SRC/weir
RUN ci/oss-fuzz/install-packages && cp .clusterfuzzlite/build.sh $SRC/
