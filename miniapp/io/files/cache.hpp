// Answers that were slow to find, kept in the user's cache folder. Losing one does no harm.
#pragma once

#include <string>

namespace starsem::io {

/// Empty if it is not known.
std::string recall(const std::string& topic, const std::string& question);

/// Does nothing if the cache cannot be written.
void remember(const std::string& topic, const std::string& question, const std::string& answer);

}  // namespace starsem::io
