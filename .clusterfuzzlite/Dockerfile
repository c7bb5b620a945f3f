FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
COPY ci/oss-fuzz/install-packages /tmp/
RUN /tmp/install-packages
COPY . $SRC/weir
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/weir
