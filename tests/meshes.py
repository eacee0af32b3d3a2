"""Writes the case of small_case.py in the forms that other programs use."""

import itertools
import subprocess

import numpy as np

CORNERS = [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0), (0, 0, 2), (2, 0, 2), (2, 2, 2), (0, 2, 2)]
MIDDLES = [(1, 0, 0), (2, 1, 0), (1, 2, 0), (0, 1, 0), (0, 0, 1), (2, 0, 1), (2, 2, 1), (0, 2, 1)]
MIDDLES += [(1, 0, 2), (2, 1, 2), (1, 2, 2), (0, 1, 2), (1, 1, 0), (1, 0, 1), (2, 1, 1), (1, 2, 1)]
MIDDLES += [(0, 1, 1), (1, 1, 2), (1, 1, 1)]
FACE_FILES = [
    f"absorbing_surface_file_{name}" for name in ("xmin", "xmax", "ymin", "ymax", "bottom")
]
FACE_FILES += ["free_or_absorbing_surface_file_zmax"]

BOX_GEO = """
Point(1) = {0, 0, 0};
Extrude {4000, 0, 0} { Point{1}; Layers{COUNT}; }
Extrude {0, 4000, 0} { Line{1}; Layers{COUNT}; Recombine; }
v[] = Extrude {0, 0, 3000} { Surface{5}; Layers{COUNT - 1}; Recombine; };
Physical Volume("all rock") = {v[1]};
Physical Volume(7) = {v[1]};
Physical Surface("xmin") = Surface In BoundingBox{-1, -1, -1, 1, 4001, 3001};
Physical Surface("zmin") = {5};
"""

PAR_FILE = """# A comment
SUPPRESS_UTM_PROJECTION = .true.
NSTEP = 100   # and another
DT = 1.d-2
STACEY_ABSORBING_CONDITIONS = .true.
PML_CONDITIONS = .false.
USE_FORCE_POINT_SOURCE = .false.
SAVE_SEISMOGRAMS_DISPLACEMENT = .true.
"""

CMTSOLUTION = """PDE 2015 4 25 6 11 26.00 28.2300 84.7300 8.2 0.0 7.9 NEPAL
event name: test
time shift: 2.5
half duration: 0.2
latorUTM: 1900
longorUTM: 1300
depth: 1.6
Mrr: 1.0e22
Mtt: -0.4e22
Mpp: -0.6e22
Mrt: 0.3e22
Mrp: -0.7e22
Mtp: 0.5e22
"""

FORCESOLUTION = """FORCE 001
time shift: 0
hdurorf0: 3
latorUTM: 1900
longorUTM: 1300
depth: 1.6
source time function: 1
factor force source: 2.2360679775d12
component dir vect source E: 1.d0
component dir vect source N: 0.d0
component dir vect source Z_UP: 2.d0
"""


def gmsh(geo, path, *options):
    path.with_suffix(".geo").write_text(geo)
    command = ["gmsh", "-3", path.with_suffix(".geo"), "-o", path, *options]
    subprocess.run(command, check=True, capture_output=True)


def use_gmsh(case, *options, count=4):
    gmsh(BOX_GEO.replace("COUNT", str(count)), case.with_name("box.msh"), *options)
    box = "size = [4000, 4000, 3000]\nelements = [4, 4, 3]"
    text = case.read_text().replace(box, 'type = "gmsh"\npath = "box.msh"')
    case.write_text(text.replace("density", 'region = "all rock"\ndensity'))


def rotations():
    for axes in itertools.permutations(np.eye(3, dtype=int)):
        for signs in itertools.product((1, -1), repeat=3):
            if np.linalg.det(matrix := np.array(axes) * signs) > 0:
                yield matrix


def write_table(path, rows, counted=True):
    lines = [" ".join(map(str, row)) + "\n" for row in rows]
    path.write_text(f"{len(lines)}\n" * counted + "".join(lines))


def specfem_case(folder, counts=(4, 4, 3), seed=None, warp=None, size=(4000, 4000, 3000)):
    """A seed shuffles the numbering and turns the elements; a warp gives them 27 nodes."""
    random = np.random.default_rng(seed)
    order = np.arange if seed is None else random.permutation
    lattice = 2 * np.array(counts) + 1
    label = 1 + order(lattice.prod()).reshape(lattice)
    places = np.array(CORNERS + (MIDDLES if warp else [])) - 1
    turns = [np.eye(3, dtype=int)] if seed is None else list(rotations())
    centres = (2 * np.array(list(np.ndindex(*counts))) + 1)[order(np.prod(counts))]
    cells = [centre + places @ turns[random.integers(len(turns))] for centre in centres]

    for name in ("MESH", "DATA"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    used = np.unique(np.concatenate(cells), axis=0)
    x = used / (lattice - 1) * size
    nodes = sorted(zip(label[tuple(used.T)], *(warp(x) if warp else x).T, strict=True))
    write_table(folder / "MESH/nodes_coords_file", nodes)
    rows = [(e + 1, *label[tuple(cell.T)]) for e, cell in enumerate(cells)]
    write_table(folder / "MESH/mesh_file", rows)
    write_table(folder / "MESH/materials_file", [(row[0], 1) for row in rows], counted=False)
    for face, name in enumerate(FACE_FILES):
        level = face % 2 * (lattice[face // 2] - 1)
        corners = [cell[:8][cell[:8, face // 2] == level] for cell in cells]
        rows = [(e + 1, *label[tuple(c.T)]) for e, c in enumerate(corners) if len(c)]
        write_table(folder / "MESH" / name, rows if face in (0, 4, 5) else [])
    (folder / "MESH/nummaterial_velocity_file").write_text("2 1 2700 6000 3500 9999 9999 0\n")
    for name, text in [("Par_file", PAR_FILE), ("CMTSOLUTION", CMTSOLUTION)]:
        (folder / "DATA" / name).write_text(text)
    (folder / "DATA/FORCESOLUTION").write_text(FORCESOLUTION)
    (folder / "DATA/STATIONS").write_text("A XX 2300.0 2600.0 0.0 0.0\n")
    return folder


def write_tomography(path, medium):
    """Of 3 x 3 x 4 points over the small case; medium(x, y, z) gives the rest of a line."""
    grid = itertools.product(range(0, 3001, 1000), range(0, 4001, 2000), range(0, 4001, 2000))
    head = [(0, 0, 0, 4000, 4000, 3000), (2000, 2000, 1000), (3, 3, 4), (0,) * 6]
    write_table(path, head + [(x, y, z, *medium(x, y, z)) for z, y, x in grid], counted=False)


def write_elevations(path, height):
    grid = itertools.product(range(0, 4001, 1000), repeat=2)
    write_table(path, [(x, y, height(x, y)) for x, y in grid], counted=False)


MESH_PAR_FILE = """# The small case
LATITUDE_MIN = 0.d0
LATITUDE_MAX = 4000.d0
LONGITUDE_MIN = 0.d0
LONGITUDE_MAX = 4000.d0
DEPTH_BLOCK_KM = 0.d0
UTM_PROJECTION_ZONE = 31
SUPPRESS_UTM_PROJECTION = .true.
INTERFACES_FILE = interfaces.dat
CAVITY_FILE = cavity.dat
NEX_XI = 4
NEX_ETA = 4
NPROC_XI = 2
NPROC_ETA = 2
USE_REGULAR_MESH = .true.
NDOUBLINGS = 1
NZ_DOUBLING_1 = 2
NZ_DOUBLING_2 = 0
LOCAL_PATH = ./DATABASES_MPI
THICKNESS_OF_X_PML = 1000.d0
THICKNESS_OF_Y_PML = 1000.d0
THICKNESS_OF_Z_PML = 1000.d0
NMATERIALS = 2
1 2700 6000 3500 9999. 9999. 0 2
2 2000 5000 2500 9999. 40. 0 2
NREGIONS = 1
1 4 1 -1 1 3 1
"""


def mesher_case(folder):
    """As specfem_case, with the internal mesher's files. Returns their folder."""
    files = folder / "DATA/meshfem3D_files"
    files.mkdir(parents=True)
    for name, text in {
        "../Par_file": PAR_FILE,
        "../CMTSOLUTION": CMTSOLUTION,
        "../STATIONS": "A XX 2300.0 2600.0 0.0 0.0\n",
        "Mesh_Par_file": MESH_PAR_FILE,
        "interfaces.dat": "1\n.true. 2 2 0.d0 0.d0 4000.d0 4000.d0\ntop.dat\n3\n",
        "top.dat": "3000\n" * 4,
    }.items():
        (files / name).write_text(text)
    return files


def write_sep_model(folder):
    """Of 2 x 3 x 2 points. The small case is nearest to one, which has 5000, 3000 and 2500."""
    folder.mkdir()
    for name, value in [("vp", 5000), ("vs", 3000), ("rho", 2500)]:
        cube = np.full((2, 3, 2), value / 2, np.float32)
        cube[0, 2, 1] = value
        cube.tofile(folder / f"{name}.H@")
        (folder / f"{name}.H").write_text(
            'n3=7\nn1=2 o1=-18000 d1=20000 unit1="METER"\nn2=3 o2=-38000 d2=2e4\n'
            f'n3=2 o3=-1000 d3=20000\nesize=4 data_format="native_float"\nin={name}.H@\n'
        )


FKMODEL = """# rock
NLAYER 2
LAYER 1 2700 6000 3500 3000
LAYER 2 2700 6000 3500 1000
INCIDENT_WAVE p
BACK_AZIMUTH 210
TAKE_OFF 25
FREQUENCY_MAX 4
FREQUENCY_SAMPLING 100
TIME_WINDOW 10
ORIGIN_WAVEFRONT 2000 2000 -5000
"""


def write_noise(folder, steps=100):
    """For the small case's time step."""
    folder.mkdir()
    lags = 0.01 * np.arange(1 - steps, steps)
    q = (np.pi * 2 * lags) ** 2
    np.savetxt(folder / "S_squared", np.column_stack([lags, 3e-20 * (1 - 2 * q) * np.exp(-q)]))
    (folder / "nu_main").write_text("0\n1\n0\n")
    (folder / "irec_main_noise").write_text("1\n")
