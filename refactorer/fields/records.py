"""The parts that a reply's records play: their ids and labels, and what says how the call went."""

from collections.abc import Iterator

from refactorer.english.vocabulary import meanings, phrases
from refactorer.expr.projection import EACH
from refactorer.expr.tree import DataPath
from refactorer.fields.index import Field, Fields

_HEADLINES = ("subject", "short description", "headline", "topic", "display name", "fullname")
_KNOWN_BY = ("number", "key")


def is_a_label(field: Field) -> bool:
    key = field.keys[-1] if field.keys else ()
    is_named_so = (
        " ".join(key) in phrases("LABEL_KEY") or " ".join(key) in _HEADLINES or key[-1:] == ("name",)
    )
    return is_named_so and field.kind in ("text", "email", "empty")


def is_own_id(field: Field, fields: Fields) -> bool:
    """`id`, `sys_id` or `invoice_id` in an invoice, or else the record's first id."""
    *owners, last = field.keys[-1] or ("",)
    own_words = fields.record_words(field.path[:-1]) | {"sys", "sy", "record", "msg"}
    ids = [each for each in fields.children[field.path[:-1]] if each.kind == "id"]
    is_the_only_one = ids[:1] == [field] and not any(own_words.issuperset(each.keys[-1][:-1]) for each in ids)
    return last in phrases("ID_KEY") and (own_words.issuperset(owners) or is_the_only_one)


def own_fields(record: DataPath, fields: Fields) -> Iterator[Field]:
    """Those of the record, and of wrappers in it such as `fields` and `attributes`."""
    for child in fields.children.get(record, ()):
        if (
            child.kind == "object"
            and child.keys
            and child.path[-1] != EACH
            and phrases("WRAPPER").issuperset(child.keys[-1])
        ):
            yield from own_fields(child.path, fields)
        elif child.path[-1] != EACH:
            yield child


def id_of(record: DataPath, fields: Fields) -> list[Field]:
    """The number that people know it by, or else its id."""
    own = [each for each in own_fields(record, fields) if each.kind not in ("object", "list", "flag")]
    words = fields.record_words(record)
    numbers = [
        each
        for each in own
        if each.keys[-1][-1:]
        and each.keys[-1][-1] in _KNOWN_BY
        and words.issuperset(each.keys[-1][:-1])
        and each.example
    ]
    ids = sorted(
        (each for each in own if each.kind == "id" and is_own_id(each, fields)),
        key=lambda each: len(each.keys[-1]),
    )
    return numbers[:1] or ids[:1]


def label_of(record: DataPath, fields: Fields) -> list[Field]:
    words = fields.record_words(record)
    labels = {" ".join(each.keys[-1]): each for each in own_fields(record, fields) if is_a_label(each)}
    names = [*meanings("LABEL_KEY"), *_HEADLINES, *(f"{word} name" for word in sorted(words))]
    parts = [
        labels[each] for each in ("first name", "last name", "given name", "family name") if each in labels
    ]
    return [labels[each] for each in names if each in labels][:1] or parts


def is_about_the_outcome(field: Field, fields: Fields) -> bool:
    """Whether it tells of a failure, or of how many records there are and whether more follow."""
    words = set(field.keys[-1]) if field.keys else set()
    is_beside_the_record = EACH not in field.path and field.path[: len(fields.record)] != fields.record
    if len(field.path) == 1 or is_beside_the_record:
        is_a_flag = field.keys[-1][-1:] in (("ok",), ("success",))
        if (
            field.keys[-1][:1]
            and field.keys[-1][0] in phrases("TELLS_OF_FAILURE")
            and (field.kind == "flag" or not is_a_flag)
        ):
            return True
    if field.kind == "object" or not is_beside_the_record or EACH not in fields.record:
        return False
    around = {word for key in field.keys[-2:] for word in key}
    return (
        not phrases("MORE_PAGES").isdisjoint(words if field.kind != "url" else around)
        and "previous" not in around
    )
