// many_shots CASE [KEY=VALUE…]
// Sets a case up once, and runs three more shots and three more models on it. With time.steps=1 the
// times that it prints are those of the set-ups.
#include <starsem/simulation.hpp>

#include <chrono>
#include <cstdio>

int main(int argc, char** argv) try {
  if (argc < 2) throw starsem::InputError("usage: many_shots CASE [KEY=VALUE...]");
  const starsem::Solver solver;
  auto start = std::chrono::steady_clock::now();
  const auto report = [&](const char* what) {
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    if (solver.rank() == 0) std::printf("%-28s%8.3f s\n", what, took.count());
    start = std::chrono::steady_clock::now();
  };

  starsem::Simulation simulation(solver, argv[1], {argv + 2, argv + argc});
  starsem::Shot shot = simulation.shot();
  simulation.forward(shot);
  report("set-up and first shot");

  for (int i = 0; i < 3; ++i) {
    std::swap(shot.sources.at(0).position, shot.receivers.at(i % shot.receivers.size()).position);
    simulation.forward(shot);
    report("another shot");
  }
  for (int i = 0; i < 3; ++i) {
    starsem::Model model = simulation.model();
    for (double& vs : model.vs) vs *= 0.99;
    start = std::chrono::steady_clock::now();
    simulation.set_model(std::move(model));
    report("a new model");
    simulation.forward(shot);
    report("its shot");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
