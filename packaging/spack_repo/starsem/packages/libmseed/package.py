from spack.package import depends_on, license, version
from spack_repo.builtin.build_systems.makefile import MakefilePackage


class Libmseed(MakefilePackage):
    """Reads and writes miniSEED."""

    homepage = "https://github.com/EarthScope/libmseed"
    git = "https://github.com/EarthScope/libmseed.git"

    license("LGPL-3.0-only")

    version("2.19.8", tag="v2.19.8", commit="4314359aaf99857522c91f21cd13c00f961e4a70")

    depends_on("c", type="build")

    @property
    def install_targets(self):
        return ["install", f"PREFIX={self.prefix}"]
