data = b"hi"
print(list(data) + [sum(data)])
