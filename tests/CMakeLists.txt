find_package(GTest REQUIRED)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS unit/*.cpp)
if(unit_tests)
  add_executable(memlint-unit-tests ${unit_tests})
  get_property(layers GLOBAL PROPERTY MEMLINT_LAYERS)
  target_link_libraries(memlint-unit-tests PRIVATE
    ${layers} memlint_llvm GTest::gmock GTest::gtest_main)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_subdirectory(fuzz)
