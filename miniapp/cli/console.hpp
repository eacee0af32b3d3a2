#pragma once

#include <cstdio>
#include <string>

#include "miniapp/runtime/comm/world.hpp"

namespace starsem::cli {

/// Prints once, however many ranks there are.
struct Console {
  const runtime::World& world;

  void say(const std::string& text) const { print(stdout, text); }
  void warn(const std::string& text) const { print(stderr, "starsem: warning: " + text + "\n"); }

 private:
  void print(std::FILE* stream, const std::string& text) const {
    if (!world.is_root()) return;
    std::fputs(text.c_str(), stream);
    std::fflush(stream);
  }
};

}  // namespace starsem::cli
