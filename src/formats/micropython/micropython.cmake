assay_embed(assay_formats_micropython formats/micropython/*.py)
