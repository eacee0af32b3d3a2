#include "miniapp/io/tables/par_file_keys.hpp"

namespace starsem::io {

const std::vector<ParFileKeys> par_file_keys{
    // What is run, and on which mesh.
    {Treatment::honoured,
     {"SIMULATION_TYPE", "NSTEP", "DT", "UTM_PROJECTION_ZONE", "SUPPRESS_UTM_PROJECTION",
      "TOMOGRAPHY_PATH", "STACEY_ABSORBING_CONDITIONS", "STACEY_INSTEAD_OF_FREE_SURFACE",
      "PML_CONDITIONS", "PML_INSTEAD_OF_FREE_SURFACE", "f0_FOR_PML", "BOTTOM_FREE_SURFACE",
      "ATTENUATION", "ATTENUATION_f0_REFERENCE", "COMPUTE_FREQ_BAND_AUTOMATIC",
      "MIN_ATTENUATION_PERIOD", "MAX_ATTENUATION_PERIOD"}},
    // Sources and outputs.
    {Treatment::honoured,
     {"USE_FORCE_POINT_SOURCE", "USE_RICKER_TIME_FUNCTION", "USE_EXTERNAL_SOURCE_FILE",
      "CMT_CONVENTION_FORMAT", "USE_SOURCES_RECEIVERS_Z", "USE_TRICK_FOR_BETTER_PRESSURE",
      "SAVE_SEISMOGRAMS_DISPLACEMENT", "SAVE_SEISMOGRAMS_VELOCITY", "SAVE_SEISMOGRAMS_ACCELERATION",
      "SAVE_SEISMOGRAMS_PRESSURE", "SAVE_SEISMOGRAMS_STRAIN", "NTSTEP_BETWEEN_OUTPUT_SAMPLE",
      "ASDF_FORMAT", "SU_FORMAT", "MOVIE_SURFACE", "MOVIE_VOLUME", "MOVIE_TYPE",
      "SAVE_DISPLACEMENT", "NTSTEP_BETWEEN_FRAMES"}},
    // Other models, schemes, sources and kernels.
    {Treatment::honoured,
     {"ANISOTROPY", "SEP_MODEL_DIRECTORY", "USE_OLSEN_ATTENUATION", "OLSEN_ATTENUATION_RATIO",
      "APPROXIMATE_OCEAN_LOAD", "TOPOGRAPHY", "USE_LDDRK", "INCREASE_CFL_FOR_LDDRK",
      "RATIO_BY_WHICH_TO_INCREASE_IT", "COUPLE_WITH_INJECTION_TECHNIQUE",
      "INJECTION_TECHNIQUE_TYPE", "FKMODEL_FILE", "ANISOTROPIC_KL", "ANISOTROPIC_VELOCITY_KL",
      "LTS_MODE"}},
    // Only some values of these can be followed.
    {Treatment::honoured,
     {"MODEL", "NGNOD", "NOISE_TOMOGRAPHY", "NUMBER_OF_SIMULTANEOUS_RUNS", "HDUR_MOVIE",
      "READ_ADJSRC_ASDF", "FULL_ATTENUATION_SOLID", "FACTOR_FORCE_SOURCE",
      "BROADCAST_SAME_MESH_AND_MODEL"}},
    // SPECFEM3D's own machinery.
    {Treatment::harmless,
     {"NPROC", "PARTITIONING_TYPE", "GPU_MODE", "LOCAL_PATH", "SAVE_FORWARD", "SAVE_MESH_FILES",
      "UNDO_ATTENUATION_AND_OR_PML", "NT_DUMP_ATTENUATION", "NTSTEP_BETWEEN_OUTPUT_INFO",
      "NTSTEP_BETWEEN_OUTPUT_SEISMOS", "NTSTEP_BETWEEN_READ_ADJSRC", "WRITE_SEISMOGRAMS_BY_MAIN",
      "WRITE_SEISMOGRAMS_BY_MASTER", "PRINT_SOURCE_TIME_FUNCTION", "USE_FAILSAFE_MECHANISM"}},
    // How it keeps its own files.
    {Treatment::harmless,
     {"ADIOS_ENABLED", "ADIOS_FOR_DATABASES", "ADIOS_FOR_MESH", "ADIOS_FOR_FORWARD_ARRAYS",
      "ADIOS_FOR_KERNELS", "ADIOS_FOR_UNDO_ATTENUATION", "HDF5_ENABLED", "HDF5_FOR_MOVIES",
      "HDF5_IO_NODES", "HDF5_IO_NNODES", "H5_COL"}},
    // StarSEM always does what these ask for.
    {Treatment::harmless,
     {"APPROXIMATE_HESS_KL", "SAVE_SEISMOGRAMS_IN_ADJOINT_RUN", "USE_HIGHRES_FOR_MOVIES",
      "SAVE_TRANSVERSE_KL"}},
    // These act only with something that is refused or not written.
    {Treatment::harmless,
     {"PML_WIDTH_MIN", "PML_WIDTH_MAX", "ROTATE_PML_ACTIVATE", "ROTATE_PML_ANGLE",
      "INJECTION_START_TIME", "EXTERNAL_CODE_TYPE", "TRACTION_PATH", "TRAC_PATH"}},
    {Treatment::harmless,
     {"ROTATION_OMEGA", "ROTATION_ORIGIN", "USE_GRAVITY_MINMAX", "GRAVITY_MINMAX_TOP",
      "GRAVITY_MINMAX_BOTTOM", "SCATTERING_STRENGTH", "SCATTERING_CORRELATION",
      "SCATTERING_MATERIAL_IDS", "COMPONENT_FORCE_SOURCE", "COMPONENT_DIR_VECT_SOURCE_E",
      "COMPONENT_DIR_VECT_SOURCE_N", "COMPONENT_DIR_VECT_SOURCE_Z_UP",
      "NTSTEP_BETWEEN_OUTPUT_ENERGY", "CUT_SOLUTION_FOR_VISU"}},
    // Of release 1. The text mesh and NSTEP stand in their place.
    {Treatment::harmless,
     {"LATITUDE_MIN", "LATITUDE_MAX", "LONGITUDE_MIN", "LONGITUDE_MAX", "DEPTH_BLOCK_KM", "NEX_XI",
      "NEX_ETA", "NPROC_XI", "NPROC_ETA", "RECORD_LENGTH_IN_SECONDS"}},

    {Treatment::unwritten,
     {"HDF5_FORMAT", "USE_BINARY_FOR_SEISMOGRAMS", "SAVE_ALL_SEISMOS_IN_ONE_FILE"},
     "the same traces are in the files of output.formats"},
    {Treatment::unwritten, {"CREATE_SHAKEMAP"}, "MOVIE_SURFACE gives the motion of the surface"},
    {Treatment::unwritten, {"INVERSE_FWI_FULL_PROBLEM"}, "the Python package does inversions"},
    {Treatment::unwritten, {"MOVIE_VOLUME_STRESS"}, "snapshots.fields may name the strain"},
    {Treatment::unwritten,
     {"OUTPUT_ENERGY", "SAVE_MOHO_MESH"},
     "the other results do not depend on it"},

    {Treatment::refused,
     {"ADD_SCATTERING_PERTURBATIONS", "SCATTERING_PERTURBATIONS"},
     "give the perturbed medium in a tomography file"},
    {Treatment::refused,
     {"USE_LUNAR_PROJECTIONS"},
     "give positions in metres, with SUPPRESS_UTM_PROJECTION"},
    {Treatment::refused,
     {"USE_CMT_AND_FORCE_SOURCE"},
     "give each file a [[source]] of a TOML case"},
    {Treatment::refused, {"USE_BINARY_SOURCE_FILE"}, "give a CMTSOLUTION or a FORCESOLUTION"},
    {Treatment::refused,
     {"GRAVITY", "ROTATION", "USE_SOURCE_ENCODING", "COUPLE_WITH_EXTERNAL_CODE", "COUPLE_WITH_DSM",
      "MESH_A_CHUNK_OF_THE_EARTH", "RECIPROCITY_AND_KH_INTEGRAL", "IS_WAVEFIELD_DISCONTINUITY"},
     "switch it off"},
};

const std::vector<std::pair<std::string_view, std::string_view>> renamed_par_file_keys{
    {"ABSORBING_CONDITIONS", "STACEY_ABSORBING_CONDITIONS"},
    {"ABSORB_INSTEAD_OF_FREE_SURFACE", "STACEY_INSTEAD_OF_FREE_SURFACE"},
    {"EXTERNAL_SOURCE_FILE", "USE_EXTERNAL_SOURCE_FILE"},
    {"OCEANS", "APPROXIMATE_OCEAN_LOAD"},
    {"subsamp_seismos", "NTSTEP_BETWEEN_OUTPUT_SAMPLE"}};

}  // namespace starsem::io
