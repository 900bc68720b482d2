#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

struct item { int key; char tag; };

static int by_key(const void *a, const void *b) {
    return ((const struct item *)a)->key - ((const struct item *)b)->key;
}

int main(void) {
    struct item *items = NULL;
    for (int count = 1; count <= 12; count++) {
        items = realloc(items, count * sizeof *items);
        items[count - 1] = (struct item){count * 5 % 7, 'a' + count};
    }
    qsort(items, 12, sizeof *items, by_key);
    for (int i = 0; i < 12; i++) printf("%d%c ", items[i].key, items[i].tag);
    struct item absent = {9}, present = {0};
    assert(!bsearch(&absent, items, 12, sizeof *items, by_key));
    printf("%c\n", ((struct item *)bsearch(&present, items, 12, sizeof *items, by_key))->tag);
    free(items);

    void *aligned = aligned_alloc(64, 128);
    printf("%d\n", (int)((size_t)aligned % 64));
    free(aligned);

    /* In all this takes more than any small machine has, so freed blocks must merge. */
    int dirty = 0;
    for (int size = 100; size < 3000; size += 50) {
        int *block = calloc(size, sizeof(int));
        dirty += block[0] + block[size - 1];
        block[0] = block[size - 1] = 1;
        free(block);
    }
    printf("%d\n", dirty);
    return 0;
}
