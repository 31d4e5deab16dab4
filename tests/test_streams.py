import io

import pytest

from refactorer.cli.streams import encoded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "ascii"])
def test_a_report_in_pieces_is_encoded_as_one_text(encoding):
    pieces = ["“today”\r\n", "", "日本 \ud800\n", "end\n"]
    console = io.TextIOWrapper(io.BytesIO(), encoding)
    assert encoded(console, iter(pieces)) == "".join(pieces).encode(encoding, "backslashreplace")
