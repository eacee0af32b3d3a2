# The operations' cpu.cpp, gpu.cu and trial.cpp share units, since their headers take longer to
# compile than most of them do. A namespace for each folder keeps their names apart. The forces,
# which are half of the work, have units of their own. Any other file is compiled by itself.

set_target_properties(starsem_codelets PROPERTIES UNITY_BUILD_MODE GROUP)
file(GLOB_RECURSE trials codelets/*/trial.cpp)
file(GLOB_RECURSE cpu_codelets codelets/*/cpu.cpp)
set_source_files_properties(${trials} PROPERTIES UNITY_GROUP trials)
set_source_files_properties(${cpu_codelets} PROPERTIES UNITY_GROUP cpu)
set_source_files_properties(codelets/waves/force/cpu.cpp PROPERTIES UNITY_GROUP cpu_forces)

# CMake joins no .cu files before 3.31.
file(GLOB_RECURSE gpu_units CONFIGURE_DEPENDS codelets/*.cu)
file(GLOB_RECURSE gpu_codelets codelets/*/gpu.cu)
list(FILTER gpu_codelets EXCLUDE REGEX "/waves/(force|kernels)/gpu.cu$")
list(REMOVE_ITEM gpu_units ${gpu_codelets})
list(TRANSFORM gpu_codelets REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
string(JOIN "" text ${lines})
file(CONFIGURE OUTPUT gpu_codelets.cu CONTENT "${text}" @ONLY)
starsem_gpu_sources(starsem ${gpu_units} ${PROJECT_BINARY_DIR}/gpu_codelets.cu)
