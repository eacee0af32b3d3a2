#include "miniapp/io/files/cache.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "miniapp/io/files/files.hpp"

namespace starsem::io {
namespace {

Path cache_folder() {
  if (const char* folder = std::getenv("STARSEM_CACHE")) return folder;
  if (const char* folder = std::getenv("XDG_CACHE_HOME")) return Path(folder) / "starsem";
  const char* home = std::getenv("HOME");
  return Path(home != nullptr ? home : ".") / ".cache" / "starsem";
}

/// A file for each question, so that runs at the same time lose none of each other's answers.
Path file_for(const std::string& topic, const std::string& question) {
  return cache_folder() / topic / fmt::format("{:016x}.txt", std::hash<std::string>{}(question));
}

}  // namespace

std::string recall(const std::string& topic, const std::string& question) {
  std::ifstream file(file_for(topic, question));
  std::string asked;
  std::string answer;
  std::getline(std::getline(file, asked), answer);
  return asked == question && file.good() ? answer : "";
}

void remember(const std::string& topic, const std::string& question, const std::string& answer) {
  const Path path = file_for(topic, question);
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::ofstream(path) << question << '\n' << answer << '\n';
}

}  // namespace starsem::io
