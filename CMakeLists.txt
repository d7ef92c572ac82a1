cmake_minimum_required(VERSION 3.25)
project(mirfix VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Register liveness verifier and fixer for LLVM machine IR")

option(MIRFIX_WERROR "Treat warnings as errors" OFF)
option(MIRFIX_BUILD_TESTS "Build the tests" ON)
option(MIRFIX_JOIN_FOLDERS "Compile each folder of sources as one file" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(cmake/LLVM.cmake)
include(cmake/Toolchain.cmake)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)

add_subdirectory(src)
include(cmake/Install.cmake)
include(cmake/Package.cmake)
if(MIRFIX_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
