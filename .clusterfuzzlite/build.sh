#!/usr/bin/env bash
exec "$SRC/weir/ci/oss-fuzz/build.sh"
