add_subdirectory(source)
add_subdirectory(ir)
add_subdirectory(api)
add_subdirectory(frontend)
