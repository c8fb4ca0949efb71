/* A Pennies bot for Fogline to build and run: one JSON message a line, on stdin and stdout.
 *
 *   fogline play pennies examples/pennies_c house:random house:random
 *
 * It picks 0 and 1 in turn. A bot that reads its view wants a JSON library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number after `key`, which is given with its quotes and colon. */
static long number_after(const char *line, const char *key) {
    const char *found = strstr(line, key);
    return found ? strtol(found + strlen(key), NULL, 10) : -1;
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        if (strstr(line, "\"type\":\"turn\"")) {
            long turn = number_after(line, "\"turn\":");
            printf("{\"type\":\"act\",\"turn\":%ld,\"action\":%ld}\n", turn, turn % 2);
            fflush(stdout); /* or the line would wait in a buffer */
        }
    }
    free(line);
    return 0;
}
