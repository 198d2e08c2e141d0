import utime  # type: ignore[import]

for _ in range(3):
    print("tick", utime.ticks_ms())
print("done")
