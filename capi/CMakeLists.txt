# Builds libtileplan.a with cargo, as the target tileplan::tileplan. See docs/c.md.
cmake_minimum_required(VERSION 3.20)
project(tileplan VERSION 0.1.1 LANGUAGES C)
include(GNUInstallDirs)

set(TILEPLAN_TARGET "" CACHE STRING "Rust's name for the target, such as thumbv7em-none-eabihf")
set(TILEPLAN_OPT_LEVEL "" CACHE STRING "s for size, which bare metal gets by default, or 3 for speed")
set(TILEPLAN_CARGO cargo CACHE STRING "The command that runs cargo")
set(TILEPLAN_CARGO_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")

if(TILEPLAN_TARGET)
    set(target --target ${TILEPLAN_TARGET})
elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "To cross-compile tileplan, set TILEPLAN_TARGET, as to thumbv7em-none-eabihf")
endif()

set(level 3)
if(TILEPLAN_OPT_LEVEL MATCHES "^[0-3sz]$")
    set(level ${TILEPLAN_OPT_LEVEL})
elseif(NOT TILEPLAN_OPT_LEVEL STREQUAL "")
    message(FATAL_ERROR "TILEPLAN_OPT_LEVEL must be 0, 1, 2, 3, s or z")
elseif(TILEPLAN_TARGET MATCHES "-none")
    set(level s)
endif()

# Bare-metal C objects have no note about the stack, and GNU ld warns if only some objects do.
set(copy ${CMAKE_COMMAND} -E copy)
if(TILEPLAN_TARGET MATCHES "-none" AND CMAKE_OBJCOPY)
    set(copy ${CMAKE_OBJCOPY} --remove-section=.note.GNU-stack)
endif()

# Cargo's own archive also holds Rust's copies of memcpy and of the compiler's routines, which would
# displace those of the C toolchain. So only the library's one object goes into this archive.
set(object "${TILEPLAN_CARGO_DIR}/tileplan-${TILEPLAN_TARGET}-${level}.o")
add_custom_target(tileplan_cargo
    COMMAND ${CMAKE_COMMAND} -E env CARGO_PROFILE_RELEASE_OPT_LEVEL=${level}
        ${TILEPLAN_CARGO} rustc --locked --release ${target} --target-dir "${TILEPLAN_CARGO_DIR}"
        -- "--emit=obj=${object}"
    COMMAND ${copy} "${object}" "${PROJECT_BINARY_DIR}/latest.o"
    COMMAND ${CMAKE_COMMAND} -E copy_if_different "${PROJECT_BINARY_DIR}/latest.o" "${PROJECT_BINARY_DIR}/tileplan.o"
    BYPRODUCTS "${PROJECT_BINARY_DIR}/tileplan.o"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    VERBATIM)

add_library(tileplan STATIC "${PROJECT_BINARY_DIR}/tileplan.o")
add_library(tileplan::tileplan ALIAS tileplan)
add_dependencies(tileplan tileplan_cargo)
set_target_properties(tileplan PROPERTIES LINKER_LANGUAGE C)
target_include_directories(tileplan PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

# Paths in the pkg-config file count from that file, so that the installed tree can move.
file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(tileplan.pc.in tileplan.pc @ONLY)

install(TARGETS tileplan EXPORT tileplan-config)
install(EXPORT tileplan-config NAMESPACE tileplan:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/tileplan")
install(FILES include/tileplan.h TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/tileplan.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
