# A user of each target, for install_test and cmake_test. Each program gets a folder, with only the DLLs that CMake names.
cmake_minimum_required(VERSION 3.21)
project(users LANGUAGES C)

foreach(version 99 0.0.1...0.0.2 0.0.1...<0.1 "0.0.1;EXACT")
  find_package(gameflow ${version} QUIET)
  if(gameflow_FOUND)
    message(FATAL_ERROR "${gameflow_VERSION} was taken for ${version}")
  endif()
endforeach()
find_package(gameflow REQUIRED)
find_package(gameflow 0.0.1...99 REQUIRED)
find_package(gameflow ${gameflow_VERSION} EXACT REQUIRED)

function(add_user target example)
  add_executable(${example} ../../client/examples/${example}.c)
  target_link_libraries(${example} PRIVATE ${target})
  set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${example})
  if(WIN32)
    add_custom_command(TARGET ${example} POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_RUNTIME_DLLS:${example}> $<TARGET_FILE_DIR:${example}> VERBATIM)
  endif()
endfunction()

add_user(gameflow::gameflow minimal)
add_user(gameflow::embed game)
add_user(gameflow::host hosted)
