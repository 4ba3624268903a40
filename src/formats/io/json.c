#include "formats/io/json.h"

typedef struct {
    const char *at, *end;
    unsigned line;
    size_t depth, tokens;
    carom_error *error;
} Screen;

static bool is_separator(char c)
{
    return (unsigned char)c <= ' ' || c == ',' || c == ':';
}

static void pass_separators(Screen *screen)
{
    for (; screen->at < screen->end && is_separator(*screen->at); screen->at++)
        screen->line += *screen->at == '\n';
}

static bool refuse(const Screen *screen, const char *what)
{
    return error_set(screen->error, "line %u: the JSON %s", screen->line, what);
}

static bool pass_string(Screen *screen)
{
    for (screen->at++; screen->at < screen->end;) {
        char c = *screen->at++;
        if (c == '"')
            return true;
        if (c == '\\' && screen->at < screen->end) {
            screen->at++;
            screen->tokens++;
        }
    }
    return refuse(screen, "is cut short");
}

static bool pass_word(Screen *screen)
{
    Span word = {screen->at, 0};
    while (screen->at < screen->end && !is_separator(*screen->at) && !strchr("[]{}\"", *screen->at))
        screen->at++;
    word.length = (size_t)(screen->at - word.bytes);
    double number;
    if (span_number(word, &number) || span_equal(word, SPAN("true")) || span_equal(word, SPAN("false")) ||
        span_equal(word, SPAN("null")))
        return true;
    return error_set(screen->error, "line %u: \"%.*s\" is not valid JSON", screen->line, span_shown(word),
                     word.bytes);
}

static bool pass_token(Screen *screen)
{
    char c = *screen->at;
    if ((c == '}' || c == ']') && screen->depth > 0) {
        screen->at++;
        screen->depth--;
        return true;
    }
    screen->tokens++;
    if (c != '{' && c != '[')
        return c == '"' ? pass_string(screen) : pass_word(screen);
    screen->at++;
    return ++screen->depth <= JSON_DEPTH_LIMIT ||
           error_set(screen->error, "line %u: the JSON is nested deeper than the limit of %d", screen->line,
                     JSON_DEPTH_LIMIT);
}

bool json_screen(Span text, carom_error *error)
{
    Screen screen = {.at = text.bytes, .end = text.bytes + text.length, .line = 1, .error = error};
    pass_separators(&screen);
    do {
        if (screen.at == screen.end)
            return refuse(&screen, "is cut short");
        if (!pass_token(&screen))
            return false;
        if (screen.tokens > JSON_TOKEN_LIMIT)
            return error_set(error, "the JSON has more keys and values than the limit of %d",
                             JSON_TOKEN_LIMIT);
        pass_separators(&screen);
    } while (screen.depth > 0);
    return screen.at == screen.end || refuse(&screen, "goes on after its end");
}

/* -1 for a character of neither alphabet. */
static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (text_is_digit(c))
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool base64_decode(Span text, unsigned char *bytes, size_t *length)
{
    uint32_t bits = 0;
    int held = 0;
    *length = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.bytes[i];
        int digit = base64_digit(c);
        if (digit < 0 && (c == '=' || c == '\n' || text_is_blank(c)))
            continue;
        if (digit < 0)
            return false;
        bits = (bits & 0xff) << 6 | (uint32_t)digit;
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes[(*length)++] = (unsigned char)(bits >> held);
        }
    }
    return true;
}
