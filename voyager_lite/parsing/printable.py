"""Making untrusted text safe to print. Its control characters could otherwise drive a terminal."""


def printable(text: str) -> str:
    """The text with a question mark for each control character, except tabs and newlines."""
    return "".join(each if each.isprintable() or each in "\t\n" else "?" for each in text)


def one_line(text: str) -> str:
    """Printable text, with a single space for each run of white space."""
    return printable(" ".join(text.split()))
