# SPDX-License-Identifier: GPL-2.0
"""Enough of C to find its definitions and statements.  It relies on the kernel's style."""
import functools
import re
from dataclasses import dataclass, field

NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'"""
                      r"|^#(?!define)[^\n]*", re.DOTALL | re.MULTILINE)
# A tag counts with its keyword, and a member with a dot before it.
NAME = re.compile(r"(?:(?:struct|union|enum) |->|(?<!\.)\.|\b)[A-Za-z_]\w*")
DECLARATION = re.compile(r"(?!return|goto|case )((?:\w+[ \t]+)+)(?=\**[\w\x01]+\s*(?:[=,;:\[]|$))")
BRACKET = re.compile(r"[][(){}]")


@functools.lru_cache(maxsize=4096)
def code_of(text: str) -> str:
    """As long as the text, but with blanks for comments and directives, and no string's letters."""
    def blank(match: re.Match[str]) -> str:
        return '"' * len(match[0]) if match[0][0] in "\"'" else re.sub(r".", " ", match[0])

    return NOT_CODE.sub(blank, text)


def names_in(code: str) -> set[str]:
    return {name.replace("->", ".") for name in NAME.findall(code)}


def closing(code: str, opening: int) -> int:
    depth = 0
    for bracket in BRACKET.finditer(code, opening):
        depth += 1 if bracket[0] in "([{" else -1
        if not depth:
            return bracket.start()
    return len(code) - 1


def outline(text: str) -> str:
    """Its code, with what is in brackets blotted out."""
    code, at = code_of(text), 0
    while bracket := BRACKET.search(code, at):
        at = closing(code, bracket.start())
        code = code[:bracket.end()] + "@" * (at - bracket.end()) + code[at:]
        at += 1
    return code


def split(text: str, operator: str) -> list[str]:
    """Operands at the even places, and between them the operator with its white space."""
    cuts = [at for match in re.finditer(rf"\s*(?:{operator})\s*", outline(text))
            for at in match.span()]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)])]


def declared(statement: str) -> dict[str, str]:
    """The variables of a declaration, each with its type and declarator."""
    start = DECLARATION.match(code_of(statement))
    each = split(statement[start.end():].rstrip(";"), ",")[::2] if start else []
    return {name[0]: start[1] + text for text in each
            if start and (name := re.search(r"\w+", text))}


@dataclass(frozen=True)
class Definition:
    """Something at the top level of a file.  @lead is the empty lines and comments above it."""
    lead: str
    text: str
    kind: str
    names: tuple[str, ...]

    @functools.cached_property
    def uses(self) -> set[str]:
        own = variables_of(self.text) if self.kind == "function" else {}
        return names_in(code_of(self.text)) - set(own)


def classify(text: str) -> tuple[str, tuple[str, ...]]:
    code = code_of(text)
    top = re.sub(r"__(printf|attribute__)\(@*\)", "", outline(text)).strip()
    if match := re.match(r"#define (\w+)", code):
        return "macro", (match[1],)
    if match := re.fullmatch(r"(struct|union|enum)( \w+)?\s*\{@*\};", top):
        constants = re.findall(r"[{,]\s*(\w+)", code) if match[1] == "enum" else []
        return match[1], (match[1] + (match[2] or ""), *constants)
    if match := re.fullmatch(r"(struct \w+);", top):
        return "forward", (match[1],)
    if match := re.match(r"typedef .*?\(\*(\w+)\)\(", code):
        return "typedef", (match[1],)
    match = re.search(r"(?<=[\s*])(\w+)\s*[(\[=;]", top)
    if not match:
        return "other", ()
    if top.startswith("typedef"):
        return "typedef", (match[1],)
    if top.endswith("}"):
        return "function", (match[1],)
    return "variable" if "=" in top or top.startswith("static") else "declaration", (match[1],)


@functools.lru_cache(maxsize=None)
def definition(lead: str, text: str) -> Definition:
    return Definition(lead, text, *classify(text))


def definitions_of(text: str) -> list[Definition]:
    """All of a file: the last has what follows the code as its lead."""
    found, at, top = [], 0, outline(text)
    for match in re.finditer(r"(?ms)^(?:#define(?:[^\n]*\\\n)*[^\n]*|\S.*?[;}][ \t]*$)\n", top):
        found.append(definition(text[at:match.start()], text[match.start():match.end()]))
        at = match.end()
    return [*found, definition(text[at:], "")]


@dataclass
class Statement:
    """
    @text is as in the source, less its first indentation, and empty once a part has changed.
    @head is all of a simple one, else what comes before the body.  @tail ends a do loop.
    """
    lead: str
    depth: int
    text: str
    head: str
    body: list["Statement"] | None = None
    otherwise: list["Statement"] = field(default_factory=list)
    tail: str = ""
    has_braces: bool = False


def parse_statement(text: str, at: int) -> tuple[Statement, int]:
    """That after @at, and where it ends."""
    code = code_of(text)
    start = len(code) - len(code[at:].lstrip())
    line = text.rfind("\n", 0, start) + 1
    depth = len(text[line:start]) - len(text[line:start].lstrip("\t"))
    statement = Statement(text[at:line].partition("\n")[2], depth, "", "")
    label = re.compile(r"(case [^:]*|\w+):").match(code, start)
    opener = re.compile(r"do\b|(?!return)[\w\x01]+ ?\(").match(code, start)
    end = closing(code, opener.end() - 1) + 1 if opener and opener[0] != "do" else start + 2

    def branch(at: int) -> tuple[list[Statement], int]:
        if code.startswith(" {", at):
            statement.has_braces = True
            return parse_block(text, at + 1), closing(code, at + 1) + 1
        only, end = parse_statement(text, at)
        return [only], end

    if opener and re.compile(r" \{|[ \t]*\n\s*[\w\x01*(+;-]").match(code, end):
        statement.head = text[start:end]
        statement.body, end = branch(end)
        if opener[0] == "do":
            statement.tail = text[end:code.index(";", end) + 1]
            end += len(statement.tail)
        elif opener[0] == "if (" and (word := re.compile(r"\s*else\b").match(code, end)):
            statement.otherwise, end = branch(word.end())
    else:
        end = label.end() if label else start
        while not label and code[end - 1:end] != ";" or end == start:
            end = (closing(code, end) if code[end] in "([{" else end) + 1
        statement.head = text[start:end]
    if not code[end:code.index("\n", end)].strip():
        end = code.index("\n", end)
    statement.text = text[start:end]
    return statement, end


def parse_block(text: str, brace: int) -> list[Statement]:
    code, statements, at = code_of(text), [], brace + 1
    end = closing(code, brace)
    while code[at:end].strip():
        statement, at = parse_statement(text, at)
        statements.append(statement)
    return statements


def parts_of(function: str) -> tuple[str, list[Statement]]:
    """What comes before its brace, and its statements."""
    brace = outline(function).index("{")
    return function[:brace], parse_block(function, brace)


def simple_ones(statements: list[Statement]) -> list[str]:
    return [head for each in statements for head in
            ([each.head] if each.body is None else simple_ones(each.body + each.otherwise))]


def parameters_of(function: str) -> list[str]:
    code = code_of(function)[:outline(function).index("{")]
    return split(function[outline(code).rindex("(") + 1:code.rindex(")")], ",")[::2]


@functools.lru_cache(maxsize=4096)
def variables_of(function: str) -> dict[str, str]:
    """As declared() has them, with the parameters."""
    found = parameters_of(function) + simple_ones(parts_of(function)[1])
    return {name: text for each in found for name, text in declared(each).items()}
