"""The built-in rules, in the order in which they run. Each phase sees the text that the one before left."""

from dataclasses import replace

from .compounds import (
    error_data_read,
    inconsistent_return,
    legacy_syntax,
    missing_return,
    placeholder_progress,
    script_as_mapper,
    script_limits,
    unused_input,
)
from .flow import async_output_read, chained_actions, missing_confirmation, repeated_look_up
from .mistakes import (
    invalid_call,
    invalid_directive,
    invalid_expression,
    invalid_step,
    misplaced_key,
    missing_space,
    misspelled_key,
    not_in_sample,
    open_question,
    reserved_key,
    unknown_reference,
    unreachable_step,
    unused_ignore,
    unused_setting,
)
from .outputs import (
    broken_link,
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
    known_user_data,
    long_description,
    option_without_value,
    options_in_description,
    prompting_in_description,
    rules_in_description,
    slot_settings,
    slot_type,
    unclear_slot,
)

# The fixes of one phase are made and checked together. Where two overlap, the earlier rule's comes first.
_PHASES = {
    "slots": (
        options_in_description.RULE,
        rules_in_description.RULE,
        default_in_description.RULE,
        prompting_in_description.RULE,
    ),
    "mappings": (
        placeholder_progress.RULE,
        script_as_mapper.RULE,
        rendered_list.RULE,
        stringified_json.RULE,
        instructions_select_fields.RULE,
        legacy_syntax.RULE,
    ),
    "folds": (chained_actions.RULE,),
    "replies": (unmapped_response.RULE,),
}

RULES = (
    *(replace(rule, phase=name) for name, rules in _PHASES.items() for rule in rules),
    # These only report. They run once, on the file as the builder has it.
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
    invalid_step.RULE,
    unreachable_step.RULE,
    invalid_call.RULE,
    not_in_sample.RULE,
    reserved_key.RULE,
    error_data_read.RULE,
    broken_link.RULE,
    missing_confirmation.RULE,
    repeated_look_up.RULE,
    known_user_data.RULE,
    option_without_value.RULE,
    slot_settings.RULE,
    unclear_slot.RULE,
    unused_setting.RULE,
    unused_ignore.RULE,  # last, once every other rule has had the chance to use a directive
)
