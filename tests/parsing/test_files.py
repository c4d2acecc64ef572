import pytest

from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import parse_toml, read_text


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_another_encoding_is_refused_with_the_remedy(tmp_path, encoding):
    (tmp_path / "notes.txt").write_text("café au lait", encoding=encoding)
    with pytest.raises(BadInput, match=r"notes\.txt is not UTF-8 text\. Save it as UTF-8\.$"):
        read_text(tmp_path / "notes.txt", 100)


def test_the_limit_counts_characters_without_the_bom_or_carriage_returns(tmp_path):
    (tmp_path / "a").write_text("éé\n", encoding="utf-8-sig", newline="\r\n")
    assert read_text(tmp_path / "a", 3) == "éé\n"
    with pytest.raises(BadInput, match="longer than 2 characters"):
        read_text(tmp_path / "a", 2)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("b = \u201cx\u201d", "straight quotes"),
        ("b =\xa01", "no-break space"),
        ("```toml", "Markdown fence"),
        ("b = True", "lower case"),
        (r'b = "C:\Users\me"', "write / for each backslash"),
        ("b = word", "The line is 'b = word'"),
    ],
)
def test_toml_that_does_not_parse_gets_its_line_and_a_likely_cause(line, advice):
    with pytest.raises(BadInput, match=rf"^x\.toml: .*line 2.*{advice}"):
        parse_toml(f"a = 1\n{line}\n", "x.toml")


@pytest.mark.parametrize(
    "nested",
    [
        lambda depth: "a." * (depth - 1) + "a = 1",
        lambda depth: "a = " + "[" * (depth - 1) + "1" + "]" * (depth - 1),
    ],
)
def test_toml_nests_eight_deep_and_no_more(nested):
    assert parse_toml(nested(8), "x.toml")
    for depth in (9, 50_000):
        with pytest.raises(BadInput, match="nests more than 8 deep"):
            parse_toml(nested(depth), "x.toml")
