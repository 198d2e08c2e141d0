assay_embed(assay_formats_ctest formats/ctest/record*.cmake)
