"""The built-in rules, in the order in which they run. Each sees the text that the one before left."""

from .compounds import (
    inconsistent_return,
    legacy_syntax,
    missing_return,
    placeholder_progress,
    script_as_mapper,
    script_limits,
    unused_input,
)
from .flow import async_output_read, chained_actions
from .mistakes import (
    invalid_directive,
    invalid_expression,
    misplaced_key,
    missing_space,
    misspelled_key,
    open_question,
    unknown_reference,
    unused_ignore,
)
from .outputs import (
    citation_shape,
    instructions_select_fields,
    large_response,
    prose_result,
    rendered_list,
    stringified_json,
    unmapped_response,
)
from .slots import (
    default_in_description,
    long_description,
    options_in_description,
    prompting_in_description,
    rules_in_description,
    slot_type,
)

RULES = (
    placeholder_progress.RULE,
    options_in_description.RULE,
    rules_in_description.RULE,
    default_in_description.RULE,
    prompting_in_description.RULE,
    script_as_mapper.RULE,
    rendered_list.RULE,
    stringified_json.RULE,
    instructions_select_fields.RULE,
    legacy_syntax.RULE,
    chained_actions.RULE,
    unmapped_response.RULE,
    # These only report. They run once, on the text that the fixes leave.
    citation_shape.RULE,
    large_response.RULE,
    prose_result.RULE,
    long_description.RULE,
    slot_type.RULE,
    async_output_read.RULE,
    inconsistent_return.RULE,
    invalid_directive.RULE,
    invalid_expression.RULE,
    misplaced_key.RULE,
    missing_return.RULE,
    missing_space.RULE,
    misspelled_key.RULE,
    open_question.RULE,
    script_limits.RULE,
    unknown_reference.RULE,
    unused_input.RULE,
    unused_ignore.RULE,  # last, once every other rule has had the chance to use a directive
)
