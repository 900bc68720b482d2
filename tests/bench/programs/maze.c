// Reads a number of rounds. Each scatters walls over a grid of characters, and searches it breadth
// first with a queue of structs. Prints the sum of the greatest distances.
#include <stdio.h>
#define SIDE 24

struct point {
    int row, column;
};

struct visit {
    struct point at;
    int distance;
};

const struct point moves[4] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
char grid[SIDE][SIDE];
struct visit queue[SIDE * SIDE];
int seed = 3;

struct point add(struct point a, struct point b) {
    struct point sum = {a.row + b.row, a.column + b.column};
    return sum;
}

int is_open(struct point at) {
    if (at.row < 0 || at.row >= SIDE || at.column < 0 || at.column >= SIDE) return 0;
    return grid[at.row][at.column] == '.';
}

void scatter(void) {
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            seed = (seed * 21 + 5) % 1499;
            grid[row][column] = "....#.."[seed % 7];
        }
    }
}

int farthest(struct point start) {
    int head = 0, tail = 1;
    queue[0].at = start;
    queue[0].distance = 0;
    grid[start.row][start.column] = 'o';
    while (head < tail) {
        struct visit here = queue[head++];
        for (int i = 0; i < 4; i++) {
            struct visit there = {add(here.at, moves[i]), here.distance + 1};
            if (!is_open(there.at)) continue;
            grid[there.at.row][there.at.column] = 'o';
            queue[tail++] = there;
        }
    }
    return queue[tail - 1].distance;
}

int main(void) {
    int rounds, total = 0;
    scanf("%d", &rounds);
    for (int round = 0; round < rounds; round++) {
        struct point start = {round % SIDE, SIDE / 2};
        scatter();
        total = (total + farthest(start)) % 10007;
    }
    printf("%d\n", total);
    return 0;
}
