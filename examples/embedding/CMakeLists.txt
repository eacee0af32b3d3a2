cmake_minimum_required(VERSION 3.21)
project(embedding CXX)

find_package(starsem REQUIRED)
foreach(program peak_motion many_shots)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE starsem::starsem)
endforeach()
