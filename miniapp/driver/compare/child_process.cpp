#include "miniapp/driver/compare/child_process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "miniapp/runtime/comm/world.hpp"

namespace starsem::driver {
namespace {

/// A build and an installation both have bin/ beside lib/.
std::string program_path() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&program_path), &library);
  return std::filesystem::canonical(library.dli_fname).parent_path().parent_path() / "bin/starsem";
}

std::vector<char*> c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

/// Reads to the end, and closes the descriptor.
std::string drain(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0;
       (count = TEMP_FAILURE_RETRY(read(descriptor, buffer.data(), buffer.size()))) > 0;) {
    text.append(buffer.data(), count);
  }
  close(descriptor);
  return text;
}

}  // namespace

ChildResult run_starsem(std::vector<std::string> words) {
  words.insert(words.begin(), program_path());
  std::vector<std::string> environment{std::string(runtime::World::alone_variable) + "=1"};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0].c_str(), &actions, nullptr,
                                c_strings(words).data(), c_strings(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output = drain(ends[0]);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return {std::move(output), WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

}  // namespace starsem::driver
