"""What `rules-in-description` makes of each kind of wording. Now is noon UTC on 15 June 2026."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.workspace import Workspace

from refactorer.expr.evaluator import Scope, evaluate
from refactorer.expr.parser import parse_expression

FLAGS = "--select", "rules-in-description", "--allow", "unread-text"
NOW = datetime(2026, 6, 15, 12, tzinfo=UTC).timestamp()
SEATS = "seats", "integer", "How many seats."
PRICE = "price", "number", "The price, in dollars."
TITLE = "title", "string", "The title."
CODE = "code", "string", "The code on the label."
DAY = "visit_date", "string", "The day of the visit."
KIND = "kind", "string", "The kind of request."
GUESTS = "guests", "List[string]", "The guests."


def applied(workspace, slot, words, *flags):
    name, data_type, meaning = slot
    workspace.write("refactor.toml", "utc_offsets = [0, 0]")
    workspace.write("p.yaml", [{"name": name, "data_type": data_type, "description": f"{meaning} {words}"}])
    assert workspace.report("apply", *flags or FLAGS)["errors"] == []
    return workspace.load("p.yaml")[0]


@pytest.mark.parametrize(
    ("slot", "words", "let_in", "kept_out"),
    [
        (SEATS, "Two is the fewest and twelve is the most.", [2, 12], [1, 13]),
        (SEATS, "The portal won't take more than 9.", [9], [10]),
        (SEATS, "cant be lower then 1 or biger then 21", [1, 21], [0, 22]),
        (SEATS, "Anything under 4 or over 12 is rejected.", [4, 12], [3, 13]),
        (SEATS, "If it is not between 1 and 5, ask again.", [1, 5], [0, 6]),
        (SEATS, "Integer in [1, 480].", [1, 480], [0, 481]),
        (SEATS, "1 to 20. 13 is reserved and must be refused.", [12, 14], [13]),
        (SEATS, "At least 5, or 0 for no limit.", [0, 5], [4]),
        (SEATS, "Max 40. Over 10 needs approval.", [11, 40], [41]),
        (
            PRICE,
            "Must be greater than 0 and cannot exceed $5,000. Omit the currency symbol.",
            [5000],
            [0, 5001],
        ),
        (PRICE, "floor 2k, ceiling 150k", [2000, 150_000], [2, 150_001]),
        (TITLE, "Needs 20+ characters or the form won't submit.", ["a" * 20], ["a" * 19]),
        (TITLE, "Must be 20 characters or fewer in total.", ["a", "a" * 20], ["a" * 21]),
        (
            TITLE,
            "It shall not be empty and shall in no case exceed ten (10) characters.",
            ["a"],
            ["", "a" * 11],
        ),
        (CODE, "Always the letter M and then four digits.", ["M1234"], ["1234", "M123"]),
        (CODE, "Must take the form LM-##-###.", ["LM-26-014"], ["LM-2-014"]),
        (CODE, "Capital letters and digits only, 4 to 6 characters.", ["AB12"], ["ab12", "AB1"]),
        (CODE, "No spaces.", ["a-b"], ["a b"]),
        (
            ("email", "string", "Their email."),
            "If they give a mail.example one, reject it and ask again.",
            ["a@b.example"],
            ["a@mail.example"],
        ),
        (SEATS, "It can be as few as 2 or as many as 9. Never accept 7.", [2, 9], [1, 7, 10]),
        (CODE, "Up to 6 digits.", ["1", "123456"], ["1234567"]),
        (CODE, "It can be up to 8 letters long.", ["a", "a" * 8], ["a" * 9]),
        (
            CODE,
            "At most 20 characters. Valid characters are alphanumeric (A-Z, a-z, 0-9).",
            ["a" * 20],
            ["a" * 21],
        ),
        (("wait", "integer", "The wait, in seconds."), "At most 1800 (30 min).", [1, 1800], [1801]),
        (CODE, "Max length - 8.", ["a", "a" * 8], ["a" * 9]),
        (CODE, "Two uppercase letters.", ["AB"], ["ab", "ABC"]),
        (SEATS, "At most one hundred and twenty.", [120], [121]),
        (SEATS, "Between one hundred and two hundred.", [100, 200], [99, 201]),
        (SEATS, "More than 0 but less than 9.", [1, 8], [0, 9]),
        (TITLE, "Shown if there is no logo, 2 or 3 characters.", ["ab", "abc"], ["a", "abcd"]),
        (SEATS, "Must be at least 7. 0 keeps the room empty.", [0, 7], [6]),
        (("city", "string", "The city."), "Letters only.", ["New York", "St. John's"], ["Area 51"]),
        (
            ("boss", "string", "The manager."),
            'Must be a valid email. Say "none" if there is none.',
            ["none", "a@b.co"],
            ["x"],
        ),
        (CODE, "Must contain at least one digit.", ["a1"], ["ab"]),
        (KIND, "Possible values:\n\n- UP\n- IN\n- OUT\n- DOWN", ["UP", "DOWN"], ["LEFT"]),
        (KIND, "Possible values:\n- **new** - Not begun. It waits.\n- **done**", ["new", "done"], ["over"]),
        (GUESTS, "1 to 2 of: red, green, blue.", [["red", "blue"]], [[], ["pink"]]),
        (CODE, "Must start with + and have only digits after that.", ["+44"], ["44", "+4a"]),
        (SEATS, "The row is fixed Must be &gt;= 2.", [2], [1]),
        (KIND, "Possible values are de, fr, it or no.", ["it", "no"], ["es"]),
        (KIND, "Possible values are UP for rising, or DOWN for falling.", ["UP", "DOWN"], ["rising"]),
        (
            DAY,
            "Guards need 3 days' notice at minimum, so decline anything earlier.",
            ["2026-06-18"],
            ["2026-06-17"],
        ),
        (
            DAY,
            "Earliest tomorrow, latest 60 days out.",
            ["2026-06-16", "2026-08-14"],
            ["2026-06-15", "2026-08-15"],
        ),
        (DAY, "No backdating (today is ok).", ["2026-06-15"], ["2026-06-14"]),
        (DAY, "Must be in the future (not today).", ["2026-06-16"], ["2026-06-15"]),
        (DAY, "Must fall on or before 31 March 2027.", ["2027-03-31"], ["2027-04-01"]),
        (KIND, "We can only order US, UK or DE.", ["US", "de"], ["FR"]),
        (KIND, "We stock XS, S and XXL and that's it.", ["XS", "XXL"], ["M"]),
        (KIND, "Possible values:\n* `new` - not begun\n* `done` - over", ["new", "done"], ["over"]),
        (KIND, "Can be one of the following: W - Win or P - Place.", ["W", "p"], ["X"]),
        (CODE, "Either 8 or 11 characters long.", ["a" * 8, "a" * 11], ["a" * 9]),
        (CODE, "It is one capital letter, a hyphen and three digits.", ["C-114"], ["C114"]),
        (
            CODE,
            "Six pairs of hex digits separated by colons.",
            ["3C:52:82:0a:FF:19"],
            ["3C:52", "3C-52-82-0A-FF-19"],
        ),
        (CODE, "Four digits, never starts with 0 or 9.", ["1234"], ["0123", "9123"]),
        (SEATS, "A multiple of 15, from 15 to 90.", [15, 45, 90], [0, 20, 105]),
        (SEATS, "Valid: 2,4,8.", [2, 8], [3]),
        (SEATS, "2 ≤ seats ≤ 9.", [2, 9], [1, 10]),
        (GUESTS, "Every list must have two or more guests.", [["a", "b"]], [["a"]]),
        (CODE, "Uppercase letters + digits only.", ["C024BE9"], ["a-1"]),
        (TITLE, "Keep it to 45 characters.", ["a", "a" * 45], ["a" * 46]),
        (DAY, "Future dates are not allowed.", ["2026-06-15"], ["2026-06-16"]),
        (DAY, "Must be today or yesterday.", ["2026-06-14", "2026-06-15"], ["2026-06-13", "2026-06-16"]),
        (GUESTS, "Pick one or two.", [["a"], ["a", "b"]], [[], ["a", "b", "c"]]),
        (GUESTS, "You can send at most three at once.", [["a"] * 3], [["a"] * 4]),
    ],
)
def test_rules(slot, words, let_in, kept_out, workspace):
    rule = parse_expression(applied(workspace, slot, words)["validation_policy"]["rule"])
    verdicts = [evaluate(rule, Scope({"value": each}, NOW)) for each in (*let_in, *kept_out)]
    assert verdicts == [True] * len(let_in) + [False] * len(kept_out)


@pytest.mark.parametrize(
    ("slot", "words"),
    [
        (SEATS, "Must be at most 5. Managers may order more."),
        (SEATS, "At most 4. Executives can bring up to 8."),
        (SEATS, "Maximum 500. Anything higher goes to Finance."),
        (SEATS, "Interns can't book more than two."),
        (SEATS, "Should be under 80. 90+ = page the on-call."),
        (SEATS, "At 38 or more, call the nurse."),
        (SEATS, "Max 100; larger values are treated as 100."),
        (SEATS, "You can't go past 3 without a note."),
        (SEATS, "Suggested min 2, suggested max 16."),
        (SEATS, "Max 4. That's just for trials."),
        (SEATS, "Limit is 5 in the US."),
        (SEATS, "Max 5 and 10 in Canada."),
        (SEATS, "Below 3: decline letter."),
        (CODE, "It will be uppercase."),
        (CODE, "At least 4 digits."),
        (CODE, "Only the first 10 characters are used."),
        (KIND, "In Japan, this can only be `post` or `bank`."),
        (KIND, "Possible values are `new` and `done`. Additional states may be added."),
        (SEATS, "From 0 to 11+."),
        (CODE, "Must contain at least one lower- and one uppercase letter."),
        (CODE, "It can either be a valid IPv4 address, a host or a user."),
        (("receipt", "string", "The receipt."), "Accepted file types: PDF, JPG, PNG."),
        (CODE, "Must be a URL encoded string."),
        (KIND, "It starts with `new` and moves to `done`."),
        (DAY, "any / HH:MM"),
        (SEATS, "The seats must add up to 100."),
        (CODE, "Must start with INC. Requests start with REQ."),
        (CODE, "Must start with INC (case-insensitive)."),
        (PRICE, "Free shipping requires at least $50."),
        (SEATS, "The group discount needs at least 7 seats."),
        (SEATS, "Must be at least 1. The stage is -1."),
        (PRICE, "Must be a positive number. Refunds are entered as negative amounts."),
        (DAY, 'Must be today or later. They can also say "soon".'),
        (KIND, "Must be US or EU. Others should pick SG."),
        (CODE, "A two-letter state code, followed by a serial."),
        (CODE, "Accepted protocols are HTTP and HTTPS."),
        (CODE, "It can be 'total' or a day (in YYYY-MM-DD format)."),
        (CODE, "Allowed characters are alphanumeric and * , - . _ ~"),
        (KIND, "It must be publicly readable or include a token."),
        (KIND, "Possible values include: Read (r), Write (w)."),
        (KIND, "Can be one of: A0 - A9, B0 - B10, DLE or Letter."),
        (KIND, "It says which sums (gross, net or nil) go on each line."),
        (("rows", "integer", "Maximum items in one page."), ""),
        (PRICE, "Use positive values to raise it, negative values to lower it."),
        (("city", "string", "City, town, village, or hamlet."), ""),
        (("synced_at", "string", "When it was last synced (either quick or full)."), ""),
        (("browser", "string", "Their browser (Chrome, Edge, or other)."), ""),
        (KIND, "For Paris, Rome or Oslo, mention the supplement."),
        (SEATS, "All the lines have to add up to 100."),
        (PRICE, "We reimburse a maximum of $75."),
        (CODE, "It doesn't have to start with PO-."),
        (CODE, "Must be 6 digits. Contractor IDs begin with C."),
        (CODE, "Only needed when it is closed. In that case it must be at least 30 characters."),
        (CODE, "If they ask, passwords need at least 14 characters."),
        (SEATS, "Up to 100 will be returned."),
        (SEATS, "Max 40. Over 40 needs approval."),
        (CODE, "Must be 6 digits. Treat a new starter as NEW-1."),
        (CODE, "Five digits, optionally followed by a hyphen and four more."),
        (KIND, "Only mouse, keyboard, headset and dock can be orderd."),
        (SEATS, "Must not outgrow 40."),
        (TITLE, "An SMS is limited to 160 characters, so longer ones go out in parts."),
        (CODE, "For US sites it must be exactly 5 digits."),
        (CODE, "UK: 8 digits."),
        (CODE, "Must be 6 digits, apart from old ones."),
        (CODE, "Must start and end with an alphanumeric character."),
        (DAY, "Must be within 5 business days from today."),
        (DAY, "Cannot be in the past unless it is sick leave."),
        (DAY, "Already past? Mark it urgent."),
        (KIND, "Options: Webinar, Referral, etc."),
        (KIND, "Tags can either be existing or new tags."),
        (KIND, "Accepted file extensions are `.jpg` or `.png`."),
        (KIND, "Must be an integer, 'none', or 'any'."),
    ],
)
def test_what_only_looks_like_a_rule(slot, words, workspace):
    result = applied(workspace, slot, words)
    assert "validation_policy" not in result
    assert result["description"].endswith(words)


@pytest.mark.parametrize(
    ("slot", "words"),
    [
        (("reading", "number", "The fridge's reading."), "Must be between 2 and 8."),
        (TITLE, "Your recap must not exceed 100 characters."),
        (GUESTS, "The sheet fits 4 per page."),
        (("crates", "integer", "Moving crates."), "Up to ten per person."),
        (CODE, "Must be 6 digits. EU is different."),
        (CODE, "Must start with INC. For SCTASK tickets, page the desk."),
        (SEATS, "Must be under 26. Ask for the form when enrolling an older one."),
        (CODE, "Must be 6 digits. Never drop the V on visitor badges."),
        (CODE, "Must be 6 digits. Rehires must keep what they had."),
        (CODE, "Accepted values: ticket number, URL, or subject line."),
        (
            ("ticket", "string", "The ticket's number or link."),
            "Must be at most 10 characters. Options: INC, REQ.",
        ),
        (DAY, "Must be in the future. More than 14 days needs approval."),
        (KIND, "Options: Sales, Finance, Research and Development."),
    ],
)
def test_a_rule_that_rests_on_a_guess_is_offered_and_not_safe(slot, words, workspace):
    assert "validation_policy" in applied(workspace, slot, words)
    assert "validation_policy" not in applied(workspace, slot, words, "--select", "rules-in-description")


@pytest.mark.parametrize(
    "remark",
    [
        "Over 10 needs approval.",
        "The host is notified.",
        "Warn them that the room is cold.",
        "If the site is closed, reject it.",
        "A couple = 2.",
        "Never guess it, they change often.",
        "The host must attend.",
        "Duplicates are not allowed.",
    ],
)
def test_a_remark_that_makes_no_exception_stays_beside_a_safe_rule(remark, workspace):
    result = applied(workspace, SEATS, f"Max 40. {remark}", "--select", "rules-in-description")
    assert result["validation_policy"]["rule"] == "value <= 40"
    assert result["description"] == f"How many seats. {remark}"


@pytest.mark.parametrize(
    ("slot", "words", "left"),
    [
        (SEATS, "Min 1, max 9. Otherwise, ask again. Seat them together.", " Seat them together."),
        (SEATS, "It mustn't exceed 9, I'm afraid, because the van is small.", " The van is small."),
        (SEATS, "Between 0 (for none) and 9.", " Between 0 (for none) and 9."),
        (TITLE, "Can't be empty or contain spaces.", " Can't be empty or contain spaces."),
        (GUESTS, "At most 4. The host can't be one of them.", " The host can't be one of them."),
        (SEATS, "Default is **2** and the maximum is **9**.", " Default is **2**."),
        (SEATS, "**Max 9.** Seat them **together**.", " Seat them **together**."),
        (SEATS, "Max 9. **Seat them together.**", " **Seat them together.**"),
        (
            SEATS,
            "Max 9. See [the plan](https://example.com/plan)",
            " See [the plan](https://example.com/plan)",
        ),
        (
            SEATS,
            "Max 9. Refuse others. Say that the room will be blocked.",
            " Say that the room will be blocked.",
        ),
        (GUESTS, "At most 4. The host must be one of them.", " The host must be one of them."),
        (TITLE, "Max 9 characters; does not support spaces.", " Does not support spaces."),
        (SEATS, "Max 9. If it is more, refuse and ask for a corrected figure.", ""),
        (KIND, "Must be red, green or blue. Reject all others.", " One of: red, green, blue."),
    ],
)
def test_what_is_left(slot, words, left, workspace):
    assert applied(workspace, slot, words)["description"] == slot[2] + left


WORDS = [
    "must",
    "be",
    "not",
    "between",
    "1",
    "and",
    "5",
    "or",
    ",",
    ".",
    "(",
    ")",
    ":",
    "max",
    "min",
    "at",
    "least",
    "today",
    "days",
    "ago",
    "digits",
    "letters",
    "only",
    "one",
    "of",
    "`a`",
    '"b"',
    "-",
    "\n\n",
    "",
    "",
    "",
    "characters",
    "if",
    "reject",
    "it",
    "$",
    "1,5",
    "2026-13-45",
    "0",
    "-3",
    "followed",
    "by",
    "#",
    "^(a+)+$",
    "list",
    "in",
    "the",
    "past",
    "can't",
    "e.g.",
    "🎉",
    "followed",
    "999999999999999",
]


@settings(max_examples=150)
@given(st.sampled_from([SEATS, PRICE, CODE, DAY, GUESTS]), st.lists(st.sampled_from(WORDS), max_size=14))
def test_any_jumble_is_handled_and_settles(tmp_path_factory, slot, words):
    workspace = Workspace(tmp_path_factory.mktemp("jumble"))
    applied(workspace, slot, " ".join(words))
    assert workspace.report("apply", *FLAGS)["files"] == []
