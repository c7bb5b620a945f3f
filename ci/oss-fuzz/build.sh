#!/usr/bin/env bash
# Builds self-contained fuzz targets into $OUT, as OSS-Fuzz and ClusterFuzzLite ask.
# It honours CC, CXX, CFLAGS, CXXFLAGS, LIB_FUZZING_ENGINE, WORK and OUT.
set -euo pipefail
cd "$(dirname "$0")/../.."
: "${OUT:?}" "${WORK:?}"

# A prebuilt MLIR uses libstdc++. An RPATH, unlike a RUNPATH, also serves the libraries' own needs.
flags=${CXXFLAGS:-}
# shellcheck disable=SC2016
cmake -B "$WORK/build" -G Ninja -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None -DCMAKE_SKIP_RPATH=ON \
  -DCMAKE_C_FLAGS="${CFLAGS:-}" -DCMAKE_CXX_FLAGS="${flags//-stdlib=libc++/} -fno-sanitize=vptr" \
  -DWEIR_FUZZING_ENGINE="${LIB_FUZZING_ENGINE:--fsanitize=fuzzer}" \
  -DCMAKE_EXE_LINKER_FLAGS='-Wl,--disable-new-dtags,-rpath,\$ORIGIN/lib'
cmake --build "$WORK/build" --parallel "$(nproc)" --target weir-fuzz

tools=$WORK/build/bin
llvm_libraries=$(sed -n 's/^MLIR_DIR:[A-Z]*=//p' "$WORK/build/CMakeCache.txt")/../..
mkdir -p "$OUT/lib"
LD_LIBRARY_PATH=$llvm_libraries ldd "$tools/weir-fuzz-prove" |
  awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|resolv)\.so/ { print $3 }' | xargs cp -L -t "$OUT/lib"

declare -A profiles=([fold]=folds [parse]=folds [motion]=motion [loops]=loops [memoize]=memoize)
for program in "$tools"/weir-fuzz-*; do
  name=${program##*/}
  seeds=$WORK/seeds/$name
  cp "$program" "$OUT"
  mkdir -p "$seeds"
  cp corpus/seeds/*.mlir "$seeds"
  for seed in {1..32}; do
    LD_LIBRARY_PATH=$OUT/lib LLVM_PROFILE_FILE=/dev/null "$tools/weir-fuzz" gen --seed "$seed" --ops "$seed" \
      --profile "${profiles[${name#weir-fuzz-}]:-all}" > "$seeds/$seed.mlir"
  done
  python3 -m zipfile -c "$OUT/${name}_seed_corpus.zip" "$seeds"/*
  printf '[libfuzzer]\nmax_len = 32768\ntimeout = 100\n' > "$OUT/$name.options"
done

# Only `parse` mutates text.
{
  cat fuzz/syntax.dict
  sed -n 's/^### .\([a-z0-9_.]*\). .*/"\1"/p' docs/dialect.md
} > "$OUT/weir-fuzz-parse.dict"
printf '[libfuzzer]\nmax_len = 8192\n' > "$OUT/weir-fuzz-parse.options"
