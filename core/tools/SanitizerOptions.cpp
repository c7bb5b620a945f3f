// MLIR's libraries are not instrumented, so ASan cannot see how they use
// containers and allocators that we share with them.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:malloc_context_size=8";
}
