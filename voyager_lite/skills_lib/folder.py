"""Skills as folders in the Agent Skills format: skills/NAME/SKILL.md and a script beside it."""

import hashlib
import json
import logging
import re
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, cast

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    Json,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
)

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.parsing.files import MAX_NESTING, first_mistake, read_text, tidy_keys
from voyager_lite.parsing.goals import parse_goal
from voyager_lite.parsing.programs import MAX_SOURCE
from voyager_lite.records import Goal, Origin, Program
from voyager_lite.skills_lib.family import LARGEST, members_of
from voyager_lite.skills_lib.skill import Skill, make_skill

MAX_PAGE = 2_000_000
#: Limits set by the Agent Skills format.
MAX_NAME, MAX_DESCRIPTION = 64, 1024

_log = logging.getLogger(__name__)


class _Member(BaseModel):
    """What a family member was verified with. Its code is rebuilt from the family's source."""

    name: str = Field(pattern=r"^\w+$")
    description: str
    goal: Goal
    arguments: dict[str, int | float | str | bool]
    layer: NonNegativeInt
    inventory: dict[str, NonNegativeInt]
    version: PositiveInt
    origin: Origin
    calls: tuple[str, ...]


_MEMBER_FIELDS = tuple(_Member.model_fields)


class _Metadata(BaseModel):
    """The format allows only strings here, so each value is JSON text."""

    goal: Json[Goal]
    arguments: Json[dict[str, int | float | str | bool]] = {}
    layer: NonNegativeInt = 0
    inventory: Json[dict[str, NonNegativeInt]] = {}
    version: PositiveInt = 1
    origin: Json[Origin] = Origin("user")
    calls: Json[tuple[str, ...]] = ()
    members: Json[tuple[_Member, ...]] = Field(default=(), max_length=2 * LARGEST)
    #: Set only when the description does not fit the format's own `description` field.
    full_description: Json[str] | None = None


def _as_written(metadata: Any) -> Any:
    """Normalize metadata that a person may have typed, such as a goal in words, to stored form."""
    if not isinstance(metadata := tidy_keys(metadata), dict):
        return metadata
    # Other tools may add their own keys, so only a likely typo of a known key is refused.
    for key in metadata.keys() - _Metadata.model_fields:
        if like := names.nearest(key, _Metadata.model_fields, likeness=0.85):
            raise BadInput(f"there is no field {key}. Did you mean {like}?")
    goal = metadata.get("goal")
    if isinstance(goal, str) and (told := parse_goal(goal, default="get")):
        metadata["goal"] = json.dumps(asdict(told))
    for key in _Metadata.model_fields:
        if not isinstance(metadata.get(key, ""), str):
            raise BadInput(f"the value of {key} must be in single quotes")
    return metadata


class _FrontMatter(BaseModel):
    name: str
    description: str = Field(min_length=1, max_length=MAX_DESCRIPTION)
    metadata: Annotated[_Metadata, BeforeValidator(_as_written)]


def skill_folder(name: str) -> str:
    """Where a skill lives, as "skills/NAME". No two skills share a folder, on any file system."""
    slug = name.replace("_", "-")
    reserved = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", slug)  # on Windows
    if reserved or len(slug) > MAX_NAME or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", slug):
        digest = hashlib.sha256(name.encode()).hexdigest()[:8]
        readable = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[: MAX_NAME - 1 - len(digest)]
        slug = f"{readable.rstrip('-') or 'skill'}-{digest}"
    return f"skills/{slug}"


def skill_files(skill: Skill) -> dict[str, str]:
    """Relative path -> text, for each file of a skill's folder."""
    folder = skill_folder(skill.name)
    slug = folder.removeprefix("skills/")
    summary = skill.description.strip()[:MAX_DESCRIPTION] or skill.name
    metadata = {
        "goal": _goal_fields(skill.goal),
        "arguments": skill.arguments,
        "layer": skill.layer,
        "inventory": skill.inventory,
        "version": skill.version,
        "origin": vars(skill.origin),
        "calls": skill.calls,
    }
    if skill.members:
        metadata["members"] = [_member_fields(member) for member in skill.members]
    if summary != skill.description:
        metadata["full_description"] = skill.description
    page = [
        "---",
        f"name: {_quoted(slug)}",
        f"description: {_quoted(summary)}",
        "metadata:",
        *(f"  {key}: {_json_text(value)}" for key, value in metadata.items()),
        "---",
        "",
        f"A Voyager Lite skill, in [{_script(slug)}]({_script(slug)}). It is called as:",
        "",
        f"    {skill.call}",
        "",
    ]
    if skill.members:
        page += ["Each kind also answers to a name of its own:", ""]
        page += [*(f"- {member.name}" for member in skill.members), ""]
    return {f"{folder}/SKILL.md": "\n".join(page), f"{folder}/{_script(slug)}": skill.source}


def read_skills(root: Path) -> dict[str, Skill]:
    """The skills in a run's or an export's skills/ folder, by name. Other entries log a warning."""
    folder = _inside(root / "skills", root)
    if not folder.is_dir():
        raise BadInput(f"{root} has no skills/ folder.")
    folders = [_inside(path, root) for path in _entries(root) if path.is_dir()]
    warn_of_strays(root)
    skills = (read_skill(path) for path in folders if not why_not_a_skill(path))
    return {skill.name: skill for skill in skills}


def warn_of_strays(root: Path) -> None:
    """Log a warning for each folder or Python file in skills/ that is not a skill."""
    for path in _entries(root):
        if reason := why_not_a_skill(path):
            _log.warning("%s is skipped: %s.", path, reason)


def why_not_a_skill(path: Path) -> str:
    """Why an entry of skills/ is not a Voyager Lite skill, or "" if it appears to be one."""
    page = path / "SKILL.md"
    if not path.is_dir():
        return "a skill is a folder, with a SKILL.md and its program in scripts/"
    if not page.exists():
        return "it has no SKILL.md"
    if not any(path.glob("scripts/*.py")) and not any(path.glob("*.py")):
        return "it has no Python program, and prose alone cannot be run"
    if not re.search(r"\bgoal\W?\s*:", _read(page, path, MAX_PAGE), re.IGNORECASE):
        return "its SKILL.md has no `goal` under `metadata`, so it cannot be verified"
    return ""


def _entries(root: Path) -> list[Path]:
    """The folders and Python files in skills/, except hidden ones and those like __pycache__."""
    paths = sorted(root.glob("skills/[!._]*"))
    return [path for path in paths if path.is_dir() or path.suffix.lower() == ".py"]


def read_skill(folder: Path) -> Skill:
    """The skill in one skills/NAME folder. Nothing in it is run."""
    page, script = folder / "SKILL.md", folder / _script(folder.name)
    front = _front_matter(page, _read(page, folder, MAX_PAGE))
    meta = front.metadata
    program = Program(_read(script, folder, MAX_SOURCE), meta.arguments)
    try:
        skill = make_skill(
            program, meta.goal, meta.origin, layer=meta.layer, inventory=meta.inventory
        )
        if len({skill.name, *(member.name for member in meta.members)}) <= len(meta.members):
            raise BadInput(f"{page}: a family and its members must all have different names.")
        if meta.members:
            members = tuple(Skill(source="", **vars(member)) for member in meta.members)
            skill = replace(skill, members=members)
            skill = replace(skill, members=tuple(map(_with_mentions, members_of(skill))))
    except SyntaxError as error:
        raise BadInput(f"{script}, line {error.lineno or 1}: {error.msg}") from None
    if skill_folder(skill.name) != f"skills/{folder.name}":
        raise BadInput(
            f"{script}: its entry, the last function that takes `bot`, is {skill.name}, "
            f"which belongs in {skill_folder(skill.name)}."
        )
    description = front.description if meta.full_description is None else meta.full_description
    return replace(skill, description=description, version=meta.version, calls=meta.calls)


def _goal_fields(goal: Goal) -> dict[str, Any]:
    """A goal as a dict. An empty `any_of` is omitted, so stored SKILL.md files stay unchanged."""
    return {name: value for name, value in vars(goal).items() if value or name != "any_of"}


def _member_fields(member: Skill) -> dict[str, Any]:
    plain = {name: getattr(member, name) for name in _MEMBER_FIELDS}
    return plain | {"goal": _goal_fields(member.goal), "origin": vars(member.origin)}


def _with_mentions(member: Skill) -> Skill:
    mentions = make_skill(member.program, member.goal, member.origin).mentions
    return replace(member, source="", mentions=mentions)


def _script(slug: str) -> str:
    return f"scripts/{slug.replace('-', '_')}.py"


def _quoted(text: str) -> str:
    """A YAML string with no "---" in it, since readers of the format end the front matter there."""
    quoted = yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize)
    return quoted.rstrip("\n").replace("--", r"-\x2d")


def _json_text(value: object) -> str:
    """JSON inside a single-quoted YAML string, which needs no backslashes and so stays readable."""
    return "'" + json.dumps(value).replace("'", "''").replace("---", r"-\u002d\u002d") + "'"


def _inside(path: Path, folder: Path) -> Path:
    try:
        if path.resolve().is_relative_to(folder.resolve()):
            return path
    except RuntimeError:  # a symlink loop
        pass
    raise BadInput(f"{path} is a link that does not lead to a place in {folder}.")


def _read(path: Path, folder: Path, most: int) -> str:
    if not _inside(path, folder).is_file():
        raise BadInput(f"{path} is missing, or is not a file.")
    return read_text(path, most)


def _front_matter(path: Path, text: str) -> _FrontMatter:
    # The opening "---" is valid YAML and is kept, so that YAML errors give the file's line numbers.
    found = re.match(r"(\s*^---[ \t]*\n.*?)^---[ \t]*$", text, re.DOTALL | re.MULTILINE)
    if not found:
        raise BadInput(f"{path}, line 1: expected front matter between two lines of ---.")
    try:
        _refuse_tangles(found[1])
        front = _FrontMatter.model_validate(tidy_keys(yaml.load(found[1], yaml.CBaseLoader)))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", error)
        raise BadInput(f"{path}, line {mark.line + 1 if mark else 1}: {problem}") from None
    except ValidationError as error:
        keys = error.errors()[0]["loc"][:2]
        line = _line_of(str(keys[-1]), text) if keys else 1
        raise BadInput(f"{path}, line {line}: {first_mistake(error)}") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    if names.tidy(front.name) != names.tidy(path.parent.name):
        raise BadInput(f"{path}, line {_line_of('name', text)}: the name must be its folder's.")
    return front


def _refuse_tangles(text: str) -> None:
    """Refuse deeply nested YAML before it can overflow the recursive loader's stack."""
    depth = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            mark = cast(yaml.Mark, event.start_mark)
            raise yaml.MarkedYAMLError(problem="nested too deeply", problem_mark=mark)


def _line_of(key: str, text: str) -> int:
    lines = enumerate(text.split("\n"), 1)
    return next((number for number, line in lines if line.lstrip().startswith(f"{key}:")), 1)
