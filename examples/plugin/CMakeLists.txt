cmake_minimum_required(VERSION 3.21)
project(my_force CXX)

set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
find_package(starsem REQUIRED)
starsem_add_plugin(my_force cpu.cpp gpu.cu)
