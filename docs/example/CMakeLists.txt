cmake_minimum_required(VERSION 3.25)
project(Embed LANGUAGES CXX)

find_package(Weir 0.1 REQUIRED)
add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE Weir::Core Weir::Verify)
