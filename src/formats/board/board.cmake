target_include_directories(assay_formats_board SYSTEM PRIVATE ${udev_INCLUDE_DIRS})
