from hypothesis import given, settings
from hypothesis import strategies as st

from refactorer.tokens.counting import encoding_for, whole_encoding

PARTS = [
    "The",
    " laptop's",
    "HTTPServer",
    '{"id":',
    "12345",
    "  ",
    "\n",
    "é",
    "東京",
    "🎉",
    "-" * 150,
    "tion",
    "_",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=4), max_size=12).map("".join))
def test_the_encoding_made_for_a_text_gives_the_tokens_of_the_whole_one(text):
    assert encoding_for(text).encode_ordinary(text) == whole_encoding().encode_ordinary(text)
