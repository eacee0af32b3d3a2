// Stopping a run on request, as a queue asks before its time limit.
#pragma once

namespace starsem::runtime {

/// From now on SIGTERM and SIGUSR1 no longer end the process, but ask it to stop.
void catch_stop_signals();

bool is_asked_to_stop();

}  // namespace starsem::runtime
