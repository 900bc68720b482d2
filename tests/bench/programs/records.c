// Reads a number of rounds. Each makes up a text, counts its words in a hash table, sorts the
// entries and folds them into a checksum, which is printed at the end.
#include <stdio.h>
#define BUCKETS 31
#define MOST 90

struct entry {
    char word[8];
    int count;
    struct entry *next;
};

struct entry pool[MOST], *buckets[BUCKETS], *order[MOST];
char text[1200];
int used, seed = 7;

int random_below(int limit) {
    seed = (seed * 29 + 11) % 1103;
    return seed % limit;
}

int compare(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return *a - *b;
}

int hash(const char *word) {
    int value = 0;
    for (; *word; word++) value = (value * 7 + *word) & 1023;
    return value % BUCKETS;
}

void make_text(void) {
    const char *letters = "stack";
    char *at = text;
    for (int words = 0; words < 200; words++) {
        for (int length = 2 + random_below(3); length > 0; length--) *at++ = letters[random_below(5)];
        *at++ = words % 9 == 8 ? '\n' : ' ';
    }
    *at = 0;
}

void count(const char *word) {
    struct entry **place = &buckets[hash(word)];
    while (*place && compare((*place)->word, word) != 0) place = &(*place)->next;
    if (*place) {
        (*place)->count++;
    } else if (used < MOST) {
        struct entry *fresh = &pool[used];
        for (int i = 0; (fresh->word[i] = word[i]) != 0; i++) {}
        fresh->count = 1;
        fresh->next = 0;
        *place = order[used++] = fresh;
    }
}

void count_words(const char *at) {
    char word[8];
    int length = 0;
    for (; *at; at++) {
        if (*at >= 'a' && *at <= 'z') {
            word[length++] = *at;
        } else if (length > 0) {
            word[length] = 0;
            count(word);
            length = 0;
        }
    }
}

int comes_before(const struct entry *a, const struct entry *b) {
    return a->count != b->count ? a->count > b->count : compare(a->word, b->word) < 0;
}

void sort(struct entry **entries, int n) {
    if (n < 2) return;
    struct entry *pivot = entries[n - 1];
    int low = 0;
    for (int i = 0; i < n; i++) {
        if (i == n - 1 || comes_before(entries[i], pivot)) {
            struct entry *held = entries[low];
            entries[low++] = entries[i];
            entries[i] = held;
        }
    }
    sort(entries, low - 1);
    sort(entries + low, n - low);
}

int main(void) {
    int rounds, checksum = 0;
    scanf("%d", &rounds);
    while (rounds-- > 0) {
        used = 0;
        for (int i = 0; i < BUCKETS; i++) buckets[i] = 0;
        make_text();
        count_words(text);
        sort(order, used);
        for (int i = 0; i < used; i++) checksum = (checksum * 3 + order[i]->count + order[i]->word[1]) % 9973;
    }
    printf("%d\n", checksum);
    return 0;
}
