# Annotated Python goes through the same translator.
# sapwood tac examples/mean.py --run
marks: int[2][3] = [[70, 85, 90], [60, 75, 99]]
total: int = 0
for i in range(2):
    for j in range(3):
        total += marks[i][j]
mean: float = total / 6
