// A library to preload, which stops its process after each rename, for a test to look.
#include <fcntl.h>

#include <csignal>
#include <cstdio>

extern "C" int rename(const char* from, const char* to) noexcept {
  const int status = renameat(AT_FDCWD, from, AT_FDCWD, to);
  if (status == 0) std::raise(SIGSTOP);
  return status;
}
