# cmake -B build -DCMAKE_PREFIX_PATH=WHERE_GAMEFLOW_IS && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

find_package(gameflow 0.2 REQUIRED)

add_executable(game game.cpp)
target_compile_features(game PRIVATE cxx_std_17)
target_link_libraries(game PRIVATE gameflow::host)

# Windows looks for a DLL beside the program.
if(WIN32)
  add_custom_command(TARGET game POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_RUNTIME_DLLS:game> $<TARGET_FILE_DIR:game>
    COMMAND_EXPAND_LISTS VERBATIM)
endif()
# Otherwise it would need MinGW's own DLLs too.
if(MINGW)
  target_link_options(game PRIVATE -static)
endif()
