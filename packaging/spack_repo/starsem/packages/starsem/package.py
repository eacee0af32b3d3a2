from pathlib import Path

from spack.package import conflicts, depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Starsem(CMakePackage, CudaPackage):
    """A spectral-element mini-app for seismic waves, whose time step is a graph of StarPU tasks."""

    git = Path(__file__).resolve().parents[5].as_uri()  # the clone that holds this recipe

    version("main", branch="main")

    variant("reports", default=True, description="Bring what the reports of starsem-jobs need")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("mpi")
    depends_on("starpu@1.4 +mpi")
    depends_on("hdf5@1.10.7: +mpi")
    depends_on("boost@1.71: +program_options")
    depends_on("eigen@3")
    depends_on("fmt@9:12")
    depends_on("geographiclib@2:")
    depends_on("hwloc")
    depends_on("libmseed@2.19:2")
    depends_on("metis@5:")
    depends_on("muparser@2.3:")
    depends_on("nanoflann@1.4:")
    depends_on("nlohmann-json@3")
    depends_on("pugixml@1.11:")
    depends_on("tomlplusplus@3.3:")
    depends_on("python@3.11:", type=("build", "run"))

    depends_on("py-h5py", type="run", when="+reports")
    depends_on("py-matplotlib", type="run", when="+reports")
    depends_on("py-numpy", type="run", when="+reports")

    depends_on("starpu +cuda", when="+cuda")
    depends_on("cuda@12", when="+cuda")  # StarPU 1.4's releases do not compile with CUDA 13.

    conflicts("%gcc@:11", msg="StarSEM needs GCC 12 or later")
    conflicts("cuda_arch=none", when="+cuda", msg="Name the GPUs, as in cuda_arch=80")

    def cmake_args(self):
        if self.spec.satisfies("~cuda"):
            return [self.define("STARSEM_GPU", "none")]
        return [
            self.define("STARSEM_GPU", "cuda"),
            self.define("CMAKE_CUDA_ARCHITECTURES", self.spec.variants["cuda_arch"].value),
        ]
