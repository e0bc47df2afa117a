# cmake -DPAGES=<files> -DOUTPUT=<file> -P EmbedPages.cmake
# Writes a C++ initializer {"<name>", "<text>"} for each page.

set(entries "")
foreach(page IN LISTS PAGES)
  cmake_path(GET page STEM name)
  file(READ "${page}" text)
  string(APPEND entries "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${entries}")
