find_package(Boost REQUIRED COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(ZLIB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(pcap REQUIRED IMPORTED_TARGET libpcap)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_program(DTC dtc REQUIRED)
