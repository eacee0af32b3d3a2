cmake_minimum_required(VERSION 3.21)
project(peak_motion CXX)

find_package(starsem REQUIRED)
add_executable(peak_motion peak_motion.cpp)
target_link_libraries(peak_motion PRIVATE starsem::starsem)
