frame = [104, 105, 209]
print("".join(map(chr, frame[:2])), sum(frame[:2]) == frame[2])
