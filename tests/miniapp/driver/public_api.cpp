// starsem::Simulation, as an embedding program sees it.
#include <gmock/gmock.h>
#include <mpi.h>
#include <starsem/simulation.hpp>
#include <unistd.h>

#include <cmath>
#include <fstream>

namespace starsem {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Lossy shale on rock, under water. No face absorbs, since kernels hold those faces fixed.
constexpr const char* case_text = R"(
mesh = { size = [3000, 3000, 3000], elements = [3, 3, 3] }
time = { dt = 0.008, steps = 150, start = 0 }
attenuation.band = [0.2, 2]
material = [
  { density = 2700, vp = 6000, vs = 3500 },
  { z_range = [1000, 2000], density = 2500, vp = 4600, vs = 2600, q_mu = 30 },
  { z_range = [2000, 3000], density = 1000, vp = 1500, vs = 0 }]
receiver = [{ name = "XX.ROCK", position = [2300, 1700, 600] },
            { name = "XX.SEA", position = [2300, 1300, 2350] }]
[[source]]
position = [850, 1300, 950]
force = [3e11, -2e11, 5e11]
wavelet = { type = "gaussian", half_duration = 0.2, delay = 0.5 }
)";

const std::filesystem::path& case_file() {
  static const std::filesystem::path path =
      testing::TempDir() + "starsem_api_" + std::to_string(getpid()) + ".toml";
  std::ofstream(path) << case_text;
  return path;
}

Settings exact() { return {.blocks = 3, .precision = Precision::fp64}; }

double difference(const Result& got, const Result& expected) {
  EXPECT_EQ(got.receivers.size(), expected.receivers.size());
  double gap = 0;
  double size = 0;
  for (std::size_t r = 0; r < expected.receivers.size(); ++r) {
    for (std::size_t n = 0; n < expected.receivers[r].velocity.size(); ++n) {
      const Vec3<double> v = expected.receivers[r].velocity[n];
      gap += dot(got.receivers[r].velocity[n] - v, got.receivers[r].velocity[n] - v);
      size += dot(v, v);
    }
  }
  return std::sqrt(gap / size);
}

TEST(OnAnyRanks, ALaterShotGivesWhatItsOwnCaseDoes) {
  const Solver solver(exact());
  const Simulation simulation(solver, case_file());
  simulation.forward();
  Shot shot = simulation.shot();
  shot.sources[0].position = {2100, 400, 1500};
  shot.receivers[0].position = {500, 2500, 1900};
  const Result expected = solver.run(case_file(), {"source[0].position=[2100, 400, 1500]",
                                                   "receiver[0].position=[500, 2500, 1900]"});
  EXPECT_LT(difference(simulation.forward(shot), expected), 1e-12);
}

TEST(OnAnyRanks, ANewModelGivesWhatItsOwnCaseDoes) {
  const Solver solver(exact());
  const std::string faces = R"(boundary.absorbing=["xmin", "ymax"])";
  Simulation simulation(solver, case_file(), {faces});
  Model model = simulation.model();
  for (std::size_t i = 0; i < model.vs.size(); ++i) {
    model.density[i] = model.density[i] == 2500 ? 2400 : model.density[i];
    model.vp[i] = model.vs[i] == 0 ? 1450 : model.vp[i];
    model.vs[i] = model.density[i] == 2700 ? 3300 : model.vs[i];
  }
  simulation.set_model(model);
  const Result expected =
      solver.run(case_file(),
                 {faces, "material[0].vs=3300", "material[1].density=2400", "material[2].vp=1450"});
  EXPECT_LT(difference(simulation.forward(), expected), 1e-11);
}

TEST(Simulation, ItsKernelsAreTheGradientOfItsMisfit) {
  Simulation simulation(case_file(), {}, exact());
  const Shot shot = simulation.shot();
  std::vector<Traces> observed = simulation.forward(shot).receivers;
  observed[0].pressure.clear();
  observed[1].pressure.clear();
  Model start = simulation.model();
  for (double& vs : start.vs) vs *= 0.95;
  simulation.set_model(start);
  const Gradient gradient = simulation.gradient(shot, observed);
  const auto [positions, volumes, rows] = simulation.points();
  // It vanishes in the receivers' elements, whose readings depend on the medium.
  const auto bump = [&](std::size_t i) {
    return std::max(0.0, std::sin(positions[i].x / 630) - 1e-9);
  };
  for (const auto values : {&Model::density, &Model::vp, &Model::vs}) {
    double predicted = 0;
    for (std::size_t i = 0; i < volumes.size(); ++i)
      predicted += volumes[i] * (gradient.kernels.*values)[i] * bump(i);
    double measured = 0;
    for (const double size : {-1e-5, 1e-5}) {
      Model model = start;
      for (std::size_t i = 0; i < volumes.size(); ++i) (model.*values)[i] *= 1 + size * bump(i);
      simulation.set_model(model);
      measured += simulation.gradient(shot, observed).misfit / (2 * size);
    }
    EXPECT_NEAR(predicted / measured, 1, 1e-6);
  }
}

TEST(Simulation, ABadModelIsRefusedAndTheOldOneStays) {
  Simulation simulation(case_file(), {}, exact());
  const Result before = simulation.forward();
  const auto setting = [&](void (*change)(Model&)) {
    return [&simulation, change] {
      Model model = simulation.model();
      change(model);
      simulation.set_model(model);
    };
  };
  EXPECT_THAT(setting([](Model& m) { m.vs.pop_back(); }),
              ThrowsMessage<InputError>(HasSubstr("needs 3375 values")));
  EXPECT_THAT(setting([](Model& m) { m.vp[7] = NAN; }),
              ThrowsMessage<InputError>(HasSubstr("point 7 has")));
  EXPECT_THAT(setting([](Model& m) { std::ranges::fill(m.vs, 0); }),
              ThrowsMessage<InputError>(HasSubstr("has a fluid")));
  EXPECT_THAT(setting([](Model& m) { std::ranges::fill(m.vp, 3e4); }),
              ThrowsMessage<InputError>(HasSubstr("set time.dt")));
  EXPECT_LT(difference(simulation.forward(), before), 1e-13);
}

TEST(Simulation, ABadShotIsRefused) {
  const Simulation simulation(case_file());
  const auto running = [&](void (*change)(Shot&)) {
    return [&simulation, change] {
      Shot shot = simulation.shot();
      change(shot);
      simulation.gradient(shot, {{}, {}});
    };
  };
  const auto buzz = [](Shot& shot) {
    for (int n = 0; double& value : shot.sources[0].amplitudes) value *= std::sin(++n);
  };
  EXPECT_THAT(running(buzz), ThrowsMessage<InputError>(HasSubstr("times smaller")));
  EXPECT_THAT(running([](Shot& s) { s.sources[0].amplitudes.clear(); }),
              ThrowsMessage<InputError>(HasSubstr("each of 150 steps")));
  EXPECT_THAT(running([](Shot& s) { s.receivers[1].position.z = 4e3; }),
              ThrowsMessage<InputError>(HasSubstr("outside the mesh")));
  EXPECT_THAT(running([](Shot& s) { s.receivers.pop_back(); }),
              ThrowsMessage<InputError>(HasSubstr("each of 1 receivers")));
}

TEST(Simulation, AModelTooSlowForTheMeshToCarryTheSourceIsNotRun) {
  Simulation simulation(case_file(),
                        {R"(source[0].wavelet={type="ricker", frequency=1, delay=1.5})"});
  Model model = simulation.model();
  for (double& vs : model.vs) vs /= 10;
  simulation.set_model(model);
  EXPECT_THROW(simulation.forward(), InputError);
}

/// The halves take different numbers of steps, so neither can be waiting for the other's.
TEST(OnAnyRanks, TheHalvesOfACommunicatorRunDifferentShots) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const auto overrides = [](int half) -> std::vector<std::string> {
    return {"time.steps=" + std::to_string(80 + 40 * half),
            "source[0].position[0]=" + std::to_string(850 + 900 * half)};
  };
  MPI_Comm half{};
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  Settings settings = exact();
  settings.communicator = MPI_Comm_c2f(half);
  Result own;
  {
    const Simulation simulation(case_file(), overrides(rank % 2), settings);
    EXPECT_EQ(simulation.rank(), rank / 2);
    own = simulation.forward();
  }
  MPI_Comm_free(&half);
  const Solver everyone(exact());
  const std::array expected{everyone.run(case_file(), overrides(0)),
                            everyone.run(case_file(), overrides(1))};
  EXPECT_LT(difference(own, expected[rank % 2]), 1e-12);
}

}  // namespace
}  // namespace starsem

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  std::filesystem::remove(starsem::case_file());
  MPI_Finalize();
  return status;
}
