"""How each attested function is called, and what it gives."""

SIGNATURES = {
    "ALL": (
        "$ALL(list, x => test)",
        "True if every element passes. The vendor names it, but shows no use of it.",
    ),
    "ANY": ("$ANY(list, x => test)", "True if at least one element passes."),
    "CONCAT": ("$CONCAT(list, separator)", "Joins one list of texts. The separator may be left out."),
    "FILTER": ("$FILTER(list, x => test)", "The elements that pass. An object stays an object."),
    "FORMAT_TIME": ("$FORMAT_TIME(seconds, layout)", "A time as text, by strftime codes such as `%Y-%m-%d`."),
    "INTEGER": ("$INTEGER(text)", "Digits as a number."),
    "LENGTH": (
        "$LENGTH(list)",
        "How many elements a list has. It is assumed to count a text's characters too.",
    ),
    "LOWERCASE": ("$LOWERCASE(text)", "The text in lower case."),
    "MAP": ("$MAP(list, x => value)", "One value for each element."),
    "MATCH": (
        "$MATCH(text, pattern, TRUE)",
        "Searches for a regular expression. Test it with `.$LENGTH() > 0`.",
    ),
    "PARSE_JSON": ("$PARSE_JSON(text)", "The value that the JSON text holds."),
    "PARSE_TIME": ("$PARSE_TIME(text)", "A date as seconds, to compare with `$TIME()`."),
    "REPLACE": ("$REPLACE(text, pattern, new)", "Replaces every match of a regular expression."),
    "SPLIT": ("$SPLIT(text, separator)", "The pieces between separators."),
    "STARTS_WITH": ("$STARTS_WITH(text, prefix)", "True if the text begins with the prefix."),
    "STRINGIFY_JSON": ("$STRINGIFY_JSON(value)", "A list or an object as JSON text."),
    "TEXT": ("$TEXT(number)", "The number as text."),
    "TIME": ("$TIME()", "The present instant, in seconds. It is not the start of today."),
    "TITLECASE": ("$TITLECASE(text)", "The text with a capital at the start of each word."),
    "TRIM": ("$TRIM(text)", "The text without the blanks around it."),
    "UPPERCASE": ("$UPPERCASE(text)", "The text in upper case."),
}
