total = 0
for byte in b"assay":
    total = (total * 31 + byte) % 65521
print(total)
