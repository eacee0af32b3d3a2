"""However an input file is damaged, the case is read or refused: no crash, and no hang."""

import subprocess

import numpy as np
import pytest
from meshes import (
    FKMODEL,
    PAR_FILE,
    mesher_case,
    specfem_case,
    use_gmsh,
    write_elevations,
    write_noise,
    write_sep_model,
    write_tomography,
)

COUNT = 150


def mutate(starsem, case, file, command="run"):
    words = [starsem.build / "bin" / "mutate", case, file, str(COUNT)]
    result = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=200)
    assert result.returncode == 0, result.stderr[:3000]
    read, refused = map(int, result.stdout.split())
    assert read + refused == COUNT
    assert refused > 0
    for survivor in file.parent.glob(file.name + ".read?"):
        file.write_bytes(survivor.read_bytes())
        words = [starsem.path, command, case, "--cpus", "1", "--overwrite"]
        result = subprocess.run(words, cwd=starsem.folder, capture_output=True, timeout=60)
        assert result.returncode in (0, 2), result.stderr


@pytest.mark.parametrize("version", ["msh22", "msh41"])
@pytest.mark.parametrize("options", [[], ["-bin"], ["-order", "2"]])
def test_gmsh(starsem, case, version, options):
    use_gmsh(case, "-format", version, *options, count=2)
    mutate(starsem, case, case.with_name("box.msh"))


@pytest.mark.parametrize(
    "name",
    [
        *["DATA/Par_file", "DATA/CMTSOLUTION", "DATA/FORCESOLUTION", "DATA/STATIONS"],
        *["MESH/nodes_coords_file", "MESH/mesh_file", "MESH/materials_file"],
        *["MESH/nummaterial_velocity_file", "MESH/absorbing_surface_file_xmin"],
    ],
)
def test_specfem(starsem, name):
    folder = specfem_case(starsem.folder, counts=(2, 2, 1), seed=1)
    if "FORCE" in name:
        settings = folder / "DATA/Par_file"
        settings.write_text(settings.read_text().replace("SOURCE = .false.", "SOURCE = T"))
    mutate(starsem, folder, folder / name)


SEP = "MODEL = sep\nSEP_MODEL_DIRECTORY = sep"
NOISE = "NOISE_TOMOGRAPHY = 2"


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("FKmodel", "COUPLE_WITH_INJECTION_TECHNIQUE = T\nINJECTION_TECHNIQUE_TYPE = 3"),
        *[("sep/vp.H", SEP), ("sep/vs.H@", SEP)],
        *[(f"NOISE_TOMOGRAPHY/{name}", NOISE) for name in ("nu_main", "S_squared")],
        ("SEM/0_dz_SU.adj", "SIMULATION_TYPE = 2"),
    ],
)
def test_specfems_other_files(starsem, name, settings):
    folder = specfem_case(starsem.folder, counts=(2, 2, 1))
    (folder / "DATA/Par_file").write_text(PAR_FILE + settings)
    (folder / "FKmodel").write_text(FKMODEL)
    write_sep_model(folder / "sep")
    write_noise(folder / "NOISE_TOMOGRAPHY")
    (folder / "SEM").mkdir()
    np.r_[np.zeros(60), np.hanning(100)].astype(np.float32).tofile(folder / "SEM/0_dz_SU.adj")
    mutate(starsem, folder, folder / name)


def test_specfems_pml(starsem):
    folder = specfem_case(starsem.folder, counts=(3, 3, 2))
    settings = PAR_FILE.replace("NS = .true.", "NS = F").replace("NS = .false.", "NS = T")
    (folder / "DATA/Par_file").write_text(settings)
    (folder / "MESH/absorbing_cpml_file").write_text("3\n1 7\n9 3\n18 4\n")
    mutate(starsem, folder, folder / "MESH/absorbing_cpml_file")


def test_boxes_with_a_pml(starsem, case):
    layer = '[pml]\nelements = 2\nfrequency = 3\nfriction = 0.01\n[boundary]\npml = ["ymin"]'
    head, rest = case.read_text().split("[boundary]")
    case.write_text(layer + rest + head)
    mutate(starsem, case, case)


@pytest.mark.parametrize("name", ["Mesh_Par_file", "interfaces.dat", "top.dat", "cavity.dat"])
def test_specfems_mesher(starsem, name):
    files = mesher_case(starsem.folder)
    settings = files / "Mesh_Par_file"
    settings.write_text(settings.read_text().replace("MESH = .true.", "MESH = .false."))
    (files / "../Par_file").write_text(PAR_FILE.replace("DT = 1.d-2", "DT = 5.d-3"))
    (files / "top.dat").write_text("3000\n3100\n3200\n3000\n")
    (files / "cavity.dat").write_text("1\n3000 4000 0 2000 2100 2900\n")
    mutate(starsem, starsem.folder, files / name)


@pytest.mark.parametrize("sizes", ["frequency = 3", "elements = [2, 2, 3]\nlayers = [LAYER]"])
def test_boxes_that_coarsen(starsem, case, sizes):
    sizes = sizes.replace("LAYER", "{ z_range = [2000, 3000], elements = 2 }")
    text = case.read_text().replace("elements = [4, 4, 3]", sizes + "\ncoarsen_below = [2000]")
    case.write_text(text.replace('"ricker", frequency = 3', '"ricker", frequency = 1'))
    mutate(starsem, case, case)


@pytest.mark.parametrize("name", ["case.toml", "tomography", "top", "wavelet"])
def test_cases_grids_and_series(starsem, case, name):
    write_tomography(case.with_name("tomography"), lambda x, y, z: (6000, 3500, 2700, 90, 50))
    write_elevations(case.with_name("top"), lambda x, y: 3000 + x / 10)
    case.with_name("wavelet").write_text("".join(f"{n / 10} {n % 3}\n" for n in range(12)))
    text = case.read_text().replace("[mesh]", '[mesh]\ntopography = "top"')
    text = text.replace('"ricker", frequency = 3', '"file", path = "wavelet"')
    text = text.replace("[4, 4, 3]", "[2, 1, 2]")
    case.write_text(text + '[[material]]\ngrid = "tomography"\nz_range = [0, 1500]\n')
    mutate(starsem, case, case.with_name(name))


@pytest.mark.parametrize("name", ["globe.toml", "planet.nd"])
def test_globes_and_noise(starsem, name):
    (starsem.folder / "planet.nd").write_text(
        "0 9 5 3.5 400 200\n3000 13 7 5.5 700 300\n3000 8 0 10 0 0\n6371 11 0 12 0 0\n"
    )
    (starsem.folder / "globe.toml").write_text("""mesh = { type = "globe", elements = 1 }
        globe = { model = "planet.nd", gravity = true, attenuation = true, ocean = false }
        receiver = [{ name = "XX.A", latitude = 10, longitude = 20, depth = 5 }]
        time = { steps = 2 }
        [noise]
        reference = "XX.A"
        autocorrelation = { type = "ricker", frequency = 0.01 }
        patch = [{ latitude = 0, longitude = 0, radius = 2e6 }]""")
    mutate(starsem, starsem.folder / "globe.toml", starsem.folder / name, "noise")
