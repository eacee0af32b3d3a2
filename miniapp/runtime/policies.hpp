// Values for WorkerRequest::policy.
#pragma once

namespace starsem::runtime {

/// For blocks that may move, if no policy is named: one queue, with the urgent tasks first.
inline constexpr const char* dynamic_policy = "prio";

/// Leaves the choice to the runtime. Several CPU workers get the dynamic policy, because they share
/// their memory and so lose nothing by a move. Otherwise blocks are pinned.
inline constexpr const char* usual_policy = "usual";

}  // namespace starsem::runtime
