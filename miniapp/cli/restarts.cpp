#include "miniapp/cli/restarts.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <random>

#include "miniapp/waves/input/case_file.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

/// Reading a case again fills in the defaults of any keys that have been added since.
std::unique_ptr<workloads::Workload> read_again(io::Document document) {
  if (document.names_workload()) return workloads::read_workload(std::move(document));
  return std::make_unique<waves::WaveWorkload>(io::read_case(std::move(document)), Storage::native);
}

/// The forms in which squeue prints the time that a job has left.
double seconds_of(const std::string& text) {
  int days = 0, hours = 0, minutes = 0, seconds = 0;
  const auto is = [&](const char* form, auto&... parts) {
    int used = -1;
    days = hours = 0;
    std::sscanf(text.c_str(), form, &parts..., &used);  // NOLINT(cert-err33-c, cert-err34-c)
    return used == std::ssize(text) && ((parts >= 0) && ...);
  };
  if (is("%4d-%2d:%2d:%2d%n", days, hours, minutes, seconds) ||
      is("%4d:%2d:%2d%n", hours, minutes, seconds) || is("%4d:%2d%n", minutes, seconds))
    return 86400.0 * days + 3600.0 * hours + 60.0 * minutes + seconds;
  throw InputError(fmt::format(
      "--time-limit {}: give a time such as 30:00, 12:00:00 or 1-12:00:00, or UNLIMITED", text));
}

/// What is left of --time-limit, for a loop that starts now.
std::optional<runtime::TimeLimit> time_limit_of(const Invocation& call,
                                                const workloads::Solver& solver) {
  const std::string text = call.text("time-limit").value_or("UNLIMITED");
  if (text == "UNLIMITED") return std::nullopt;
  const std::chrono::duration<double> spent = runtime::Clock::now() - call.start;
  return runtime::TimeLimit{seconds_of(text) - spent.count(), solver.checkpoint_bytes,
                            solver.has_large_results};
}

}  // namespace

Options restart_options() {
  return {
      {"checkpoint-every", "N", "write the whole state every N steps, as on SIGTERM or SIGUSR1"},
      {"resume", nullptr, "go on from the output folder's checkpoint, if it has one"},
      {"time-limit", "[D-][H:]M:S", "stop at a checkpoint in time to end within so long"}};
}

void keep_defaults_of_checkpoint(const Invocation& call, io::Document& document) {
  const io::Path file = output_folder(call).checkpoint();
  call.world().together([&] {
    if (!resumes(call) || !std::filesystem::exists(file)) return;
    const workloads::CheckpointLabel label = workloads::read_checkpoint_label(file);
    if (label.input_digest || !io::parse_document(label.case_text, file).table["attenuation"])
      return;
    document.table.insert("attenuation", toml::table{});
    if (toml::table* attenuation = document.table["attenuation"].as_table()) {
      if ((*attenuation)["band"] == "specfem") attenuation->erase("band");
      attenuation->insert("band", "mesh");
      attenuation->insert("solids", 3);
    }
  });
}

Restarts::Restarts(const Invocation& call, const io::RunLabel& run, const Output& output,
                   workloads::Workload& workload)
    : call_(call),
      file_(output.folder().checkpoint()),
      label_{run.command, run.input_digest, workload.text},
      every_(call.number("checkpoint-every", 1).value_or(std::numeric_limits<int>::max())) {
  label_.attempt = 1 + std::llround(call.world().max(std::random_device()()));
  if (!resumes(call)) return;
  call.world().together([&] {
    if (!std::filesystem::exists(file_)) return;
    found_ = workloads::read_checkpoint_label(file_);
    if (found_->case_text != label_.case_text &&
        read_again(io::parse_document(found_->case_text, file_))->text != label_.case_text)
      refuse_to_resume(file_, "another case");
    require_same_run(file_, {found_->command, found_->input_digest.value_or(run.input_digest)},
                     run);
  });
  if (found_) {
    workload.resumed_dt = found_->dt;
    label_.attempt = found_->attempt;
  } else {
    is_finished_ = output.holds_finished(run, [&](const io::Path& resolved) {
      const auto done = read_again(io::read_document(resolved));
      return workload.resolved_text(workload.time.dt.value_or(done->time.dt.value_or(1))) ==
             done->text;
    });
  }
}

workloads::Checkpoints Restarts::resume(workloads::Solver& solver) {
  label_.dt = solver.axis.dt;
  label_.data_digest = solver.digest();
  if (found_ && found_->data_digest != label_.data_digest) refuse_to_resume(file_, other_inputs);
  if (found_ && !solver.is_outdated(*found_)) {
    read_checkpoint(call_.world(), file_, solver.stepper());
    if (!call_.has("quiet"))
      call_.console.say("Resuming after " + solver.stepper().progress() + "\n");
  }
  const auto save = [this](workloads::Stepper& stepper) {
    write_checkpoint(call_.world(), file_, label_, stepper);
  };
  return {save, every_, time_limit_of(call_, solver)};
}

}  // namespace starsem::cli
