"""The layout of a goal list: its title, headings and tables, and how they affect its goals.

No line of text is silently ignored. Each is read as goals, supplies a verb to the lines under it,
raises an error, or is quoted in a warning. The one exception is a `#` title that contains no
number, verb or name.
"""

import re
from dataclasses import dataclass, field

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names, tables
from voyager_lite.parsing.goals import (
    BULLET,
    LONGEST_LINE,
    REMARK,
    VERBS,
    parse_goal,
    plain,
    without_bullet,
)
from voyager_lite.parsing.lists import Line, parts_of, read_goals, unchecked_words
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import Goal, GoalVerb

#: "Kill", "Kill these", "Kill list" or "Things to kill".
_VERB_HEADING = re.compile(
    r"(?:(?:[a-z]+ ){0,2}to |(?:then|also|first|next|finally),? )?(?P<verb>[a-z]+)"
    r"(?: (?:these|those|this|them|all|each|of|the|following|list))*"
)
#: Words in a heading that cancel, multiply or make optional the goals under it.
_CONDITION = re.compile(
    r"\b(?:not|no|don.?t|never|avoid|skip|ignore|except|without|optional(?:ly)?|maybe|if|unless"
    r"|already|done|completed|failed|either|(?:one|any) of|each|twice|double|times|x ?\d+|\d+ ?x)\b"
)
#: A `#` heading's level is its number of `#` marks. Other headings have this level plus their
#: indent.
_UNMARKED = 10
_MISSPELT = 0.8


@dataclass(frozen=True)
class _Row:
    """A non-blank line of the file."""

    number: int
    text: str
    indent: int
    #: The nesting level, if the line looks like a heading; otherwise 0.
    level: int = 0


@dataclass
class Layout:
    """A goal list, separated into its goal lines, its title and warnings."""

    file: str
    vocabulary: Vocabulary
    #: True for a run's stored copy, which was accepted before: ambiguous headings raise no error.
    stored: bool = False
    lines: list[Line] = field(default_factory=list)
    title: str = ""
    #: Warnings that tell the user how ambiguous lines were read.
    notes: list[str] = field(default_factory=list)

    def read(self, text: str) -> None:
        rows = self._rows(text)
        #: The enclosing headings, outermost first, each with the verb for the lines under it.
        above: list[tuple[_Row, GoalVerb]] = []
        for index, row in enumerate(rows):
            previous = rows[index - 1] if index else row
            while above and _ends_section(above[-1][0], previous, row):
                above.pop()
            verb = above[-1][1] if above else "other"
            if row.level:
                above.append((row, self._heading(row, rows[index + 1 : index + 50], verb)))
            elif index == 0 and self._is_a_title(row, rows[1:2]):
                self.title = plain(row.text)
                self._refuse_a_condition(row)
                self._note(row, "is read as a title, not a goal.")
            else:
                self.lines.append(Line(self._place(row), row.text.rstrip(":*"), verb))

    def _rows(self, text: str) -> list[_Row]:
        lines, rows, header = [*text.split("\n"), ""], list[_Row](), list[str]()
        for number, typed in enumerate(lines[:-1], 1):
            line, below = typed.strip(), lines[number].strip()
            indent = len(typed) - len(typed.lstrip())
            if "|" not in REMARK.sub("", line) and not tables.is_separator(below):
                header = []
            elif tables.is_separator(line):
                continue
            elif tables.is_separator(below) and not self._goals(" ".join(tables.cells(line))):
                header = tables.cells(line)
                self._header(_Row(number, line, indent))
                continue
            elif not line.startswith("#"):
                try:
                    line = tables.as_line(line, header)
                except BadInput as error:
                    raise BadInput(f"{self.file}, line {number}: {error}") from None
            if not self._is_blank(line):
                follows_a_goal = bool(rows) and rows[-1].number == number - 1 and not rows[-1].level
                level = self._level(line, indent, below, follows_a_goal)
                rows.append(_Row(number, line, indent, level))
        return rows

    def _is_blank(self, line: str) -> bool:
        """Whether a line is empty, a rule, a lone bullet or a code fence."""
        if fence := re.fullmatch(r"`{3,}(\w*)", line):
            return not self._goals(fence[1])
        return not without_bullet(line).strip("-=*_#:[], ")

    def _level(self, line: str, indent: int, below: str, follows_a_goal: bool) -> int:
        text = plain(line)
        if not _is_bulleted(line) and "#" in (line[0], text[:1]):
            marked = line if line[0] == "#" else text
            return min(len(marked) - len(marked.lstrip("#")), _UNMARKED - 1)
        is_underlined = len(below) > 2 and not below.strip("-=")
        if is_underlined and not (follows_a_goal or _is_bulleted(line) or self._goals(line)):
            return 1 if below[0] == "=" else 2
        is_bold = bool(re.fullmatch(r"\*\*[^*]+\*\*", line)) and _is_bulleted(below)
        is_a_label = bool(re.fullmatch(r"(?i)(goal|task|step)s? ?\d*", text))
        if text.endswith(":") or is_bold or is_a_label or _verb_of(text):
            return _UNMARKED + indent
        return 0

    def _heading(self, row: _Row, later: list[_Row], inherited: GoalVerb) -> GoalVerb:
        """Process a heading, and return the verb for the lines under it."""
        text, under = _words_of(row), _section(row, later)
        is_first = not (self.lines or self.title)
        self.notes += unchecked_words([Line(self._place(row), _remark_on(row))], self.vocabulary)
        if (verb := _verb_of(text)) and not self._mentions_a_name(text):
            if not under and not self.stored:
                raise self._error(row, "has no goals under it.")
            self._refuse_a_condition(row, allowed="each")
            return verb
        goals = self._goals(text, inherited)
        is_explicit = bool(goals) and _is_explicit(text, goals)
        if goals and (is_explicit or self._is_wanted(text, goals[0], under, inherited)):
            self._add_heading_as_goal(row, text, inherited, is_first, is_explicit)
            return inherited
        if under:
            self._refuse_a_condition(row)
        if not goals:
            self._refuse_a_misspelt_goal(row, text, under)
        if is_first:
            self.title = text
        if not (is_first and row.level == 1) or self._could_matter(text):
            self._note(row, "is read as a heading, not a goal.")
        return inherited

    def _add_heading_as_goal(
        self, row: _Row, text: str, verb: GoalVerb, is_first: bool, is_explicit: bool
    ) -> None:
        is_marked = row.level < _UNMARKED
        if self.stored and (is_marked or not is_explicit):
            return
        if row.level == 1 and not is_first:
            advice = "If it is a goal, take out the #. If not, take out the line."
            raise self._error(row, f"could be a goal or a comment. {advice}")
        self.lines.append(Line(self._place(row), text, verb))
        if is_marked or not is_explicit:
            self._note(row, "is read as a goal, not just as a heading.")

    def _is_wanted(self, text: str, goal: Goal, under: list[_Row], verb: GoalVerb) -> bool:
        """Whether a heading that is only a name is itself a goal, rather than a section label."""
        is_a_category = goal.any_of and names.tidy(text).endswith("s")
        if goal.verb == "reach" or is_a_category:
            return False
        listed = (each for row in under for each in self._goals(row.text, verb))
        return not any({*names.words(goal.name)} <= {*names.words(each.name)} for each in listed)

    def _header(self, row: _Row) -> None:
        """Check a table's header row, which holds column titles and never goals."""
        self._refuse_a_condition(row, allowed="no")
        if self._mentions_a_name(row.text) or re.search(r"\d", row.text):
            self._note(row, "is read as a table's header, not a goal.")

    def _is_a_title(self, row: _Row, following: list[_Row]) -> bool:
        """Whether an unmarked first line is a title. If it could be a misspelt goal, it is not."""
        if not following or _is_bulleted(row.text) or self._goals(row.text):
            return False
        if self._is_like_a_goal(row.text):
            return False
        if _is_bulleted(following[0].text) or following[0].level:
            return True
        goal = parse_goal(row.text, default="other")
        if goal is None or goal.verb != "other" or "_" not in goal.name:
            return False
        last_words = {names.words(name)[-1] for name in self.vocabulary.everything}
        return not names.match(names.words(goal.name)[-1], last_words)

    def _is_like_a_goal(self, text: str) -> bool:
        """Whether some part of a text has a count, or is a name or nearly one."""
        known = self.vocabulary.everything
        for part in parts_of(text[:LONGEST_LINE], self.vocabulary):
            if goal := parse_goal(part, default="other"):
                name = self.vocabulary.with_bare_count(goal).name
                if goal.count > 1 or names.match(name, known):
                    return True
                if names.suggestion(name, known, _MISSPELT):
                    return True
        return False

    def _refuse_a_misspelt_goal(self, row: _Row, text: str, under: list[_Row]) -> None:
        goal = parse_goal(text, default="other")
        if goal is None or self.stored or row.level < _UNMARKED:
            return
        is_misspelt = "_" in goal.name and self._is_like_a_goal(text)
        if is_misspelt or goal.count > 1 or (goal.verb != "other" and not under):
            try:
                self.vocabulary.read(text)
            except BadInput as error:
                raise self._error(row, f"is unclear as a heading, and {error}") from None

    def _refuse_a_condition(self, row: _Row, allowed: str = "") -> None:
        text = _words_of(row).lower()
        found = [word for word in _CONDITION.findall(text) if word != allowed]
        # A sentence after a # is treated as a comment, which gets a warning instead of an error.
        is_a_comment = row.level == 1 and len(text.split()) > 4
        if found and not (self.stored or is_a_comment):
            advice = "List only what is wanted, each with its whole count."
            raise self._error(row, f"may change what the lines under it ask for. {advice}")

    def _could_matter(self, text: str) -> bool:
        has_a_verb = not VERBS.keys().isdisjoint(text.lower().split())
        has_a_condition = _CONDITION.search(text.lower()) or re.search(r"\d", text)
        return bool(has_a_verb or has_a_condition or self._mentions_a_name(text))

    def _mentions_a_name(self, text: str) -> bool:
        known = self.vocabulary.everything.union(self.vocabulary.kinds)
        words = re.findall(r"[a-z]+", text[:LONGEST_LINE].lower())
        return any(names.match(word, known) for word in words) or self._is_like_a_goal(text)

    def _goals(self, text: str, verb: GoalVerb = "other") -> tuple[Goal, ...]:
        """The goals in a text, or none if any part of it is not one."""
        try:
            return read_goals([Line("", text, verb)], self.vocabulary)
        except BadInput:
            return ()

    def _place(self, row: _Row) -> str:
        return f"{self.file}, line {row.number}"

    def _note(self, row: _Row, what: str) -> None:
        self.notes.append(f"{self._place(row)}: {row.text[:60]!r} {what}")

    def _error(self, row: _Row, what: str) -> BadInput:
        return BadInput(f"{self._place(row)}: {row.text[:60]!r} {what}")


def _words_of(heading: _Row) -> str:
    """A heading without its marks."""
    return plain(plain(heading.text.lstrip("# ")).lstrip("# ")).strip("#: ")


def _remark_on(heading: _Row) -> str:
    remark = REMARK.search(without_bullet(heading.text.strip("# ")))
    return f"_{remark[0]}" if remark else ""


def _verb_of(text: str) -> GoalVerb | None:
    """The verb of a heading that is only a verb. "Sleep" takes no name, so it is a goal instead."""
    heading = _VERB_HEADING.fullmatch(text.lower().rstrip(":"))
    verb = VERBS.get(heading["verb"]) if heading else None
    return None if verb == "sleep" else verb


def _is_explicit(text: str, goals: tuple[Goal, ...]) -> bool:
    """Whether a goal has a verb or a count, and so is more than a bare name."""
    # The number in a layer's name is not a count, and layer names are often used as headings.
    is_counted = re.search(r"(?i)^(an?|one) |\d", text) or goals[0].count > 1
    return bool(parse_goal(text) or (is_counted and goals[0].verb != "reach"))


def _is_bulleted(line: str) -> bool:
    return bool(BULLET.match(line)) and not line.startswith("**")


def _ends_section(heading: _Row, previous: _Row, row: _Row) -> bool:
    """Whether a row is no longer under a heading, given the row before it."""
    if previous is heading and heading.level >= _UNMARKED and row.level >= heading.level:
        return False  # of two consecutive headings, the second is nested in the first
    if row.level:
        return row.level <= heading.level
    if heading.level < _UNMARKED or previous is heading:
        return False
    steps_out = previous.indent > heading.indent >= row.indent
    leaves_bullets = _is_bulleted(previous.text) and not _is_bulleted(row.text)
    return steps_out or (leaves_bullets and row.number > previous.number + 1)


def _section(heading: _Row, later: list[_Row]) -> list[_Row]:
    """The rows under a heading."""
    under: list[_Row] = []
    for row in later:
        if _ends_section(heading, under[-1] if under else heading, row):
            break
        under.append(row)
    return under
