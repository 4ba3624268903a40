#include "formats/io/json.h"

#include "formats/io/number.h"

typedef struct {
    const char *at, *end;
    unsigned line;
    size_t depth, tokens;
    carom_error *error;
} JsonScan;

static bool is_separator(char c)
{
    return (unsigned char)c <= ' ' || c == ',' || c == ':';
}

static void skip_separators(JsonScan *scan)
{
    for (; scan->at < scan->end && is_separator(*scan->at); scan->at++)
        scan->line += *scan->at == '\n';
}

static bool refuse(const JsonScan *scan, const char *what)
{
    return error_set(scan->error, "line %u: the JSON %s", scan->line, what);
}

static bool skip_string(JsonScan *scan)
{
    for (scan->at++; scan->at < scan->end;) {
        char c = *scan->at++;
        if (c == '"')
            return true;
        if (c == '\\' && scan->at < scan->end) {
            scan->at++;
            scan->tokens++;
        }
    }
    return refuse(scan, "is cut short");
}

static bool skip_word(JsonScan *scan)
{
    Span word = {scan->at, 0};
    while (scan->at < scan->end && !is_separator(*scan->at) && !strchr("[]{}\"", *scan->at))
        scan->at++;
    word.length = (size_t)(scan->at - word.bytes);
    double number;
    if (span_number(word, &number) || span_equal(word, SPAN("true")) || span_equal(word, SPAN("false")) ||
        span_equal(word, SPAN("null")))
        return true;
    return error_set(scan->error, "line %u: \"%.*s\" is not valid JSON", scan->line, span_shown(word),
                     word.bytes);
}

static bool skip_token(JsonScan *scan)
{
    char c = *scan->at;
    if ((c == '}' || c == ']') && scan->depth > 0) {
        scan->at++;
        scan->depth--;
        return true;
    }
    scan->tokens++;
    if (c != '{' && c != '[')
        return c == '"' ? skip_string(scan) : skip_word(scan);
    scan->at++;
    return ++scan->depth <= JSON_DEPTH_LIMIT ||
           error_set(scan->error, "line %u: the JSON is nested deeper than the limit of %d", scan->line,
                     JSON_DEPTH_LIMIT);
}

bool json_guard(Span text, carom_error *error)
{
    JsonScan scan = {.at = text.bytes, .end = text.bytes + text.length, .line = 1, .error = error};
    skip_separators(&scan);
    do {
        if (scan.at == scan.end)
            return refuse(&scan, "is cut short");
        if (!skip_token(&scan))
            return false;
        if (scan.tokens > JSON_TOKEN_LIMIT)
            return error_set(error, "the JSON has more keys and values than the limit of %d",
                             JSON_TOKEN_LIMIT);
        skip_separators(&scan);
    } while (scan.depth > 0);
    return scan.at == scan.end || refuse(&scan, "goes on after its end");
}
