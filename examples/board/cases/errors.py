try:
    int("ten")
except ValueError:
    print("no number")
print(int("0x10", 16))
