# SPDX-License-Identifier: GPL-2.0
"""Take out of C what is not there yet.

What is absent does nothing and answers no.  So its name is replaced with a mark for "no", which is
then folded like a constant: "if (a && !absent()) b();" becomes "if (a) b();".
"""
import re
from collections.abc import Iterable
from dataclasses import replace

from series.syntax import (DECLARATION, NAME, Statement, code_of, declared, outline,
                           parameters_of, parts_of, simple_ones, split, variables_of)

NO, YES = "\x01", "\x02"
ASSIGN = r"(?:[-+*/%&|^]|<<|>>|(?<![=!<>]))=(?!=)"
JUMP = re.compile(r"(return|goto|break|continue)\b")
WIDTH = 100


def marked(text: str, names: Iterable[str]) -> str:
    absent = set(names)
    for match in reversed(list(NAME.finditer(code_of(text)))):
        if match[0].replace("->", ".") in absent:
            text = text[:match.end()].removesuffix(match[0].lstrip("->.")) + NO + text[match.end():]
    return text


def without(parts: list[str], unwanted: str) -> str:
    """Join what split() gave, less those operands.  The breaks of lines stay where they can."""
    parts = parts[:]
    while len(parts) > 1 and unwanted in parts[::2]:
        at = 2 * parts[::2].index(unwanted)
        goes_forward = not at or at + 1 < len(parts) and "\n" not in parts[at + 1]
        del parts[at if goes_forward else at - 1:at + 2 if goes_forward else at + 1]
    return "".join(parts)


def each_folded(parts: list[str]) -> list[str]:
    return [part if at % 2 else expression(part) for at, part in enumerate(parts)]


def in_brackets(text: str) -> str:
    """Of an operand with no operator that may do without a side."""
    top = outline(text)
    if NO in top:
        return NO
    for group in reversed(list(re.finditer(r"@+", top))):
        inside = text[group.start():group.end()]
        core = inside.strip()
        before = split(core, ",")
        parts = each_folded(before)
        is_list = top[group.start() - 1] == "{" and all(
            old[0] in ".[{" or inside[0] == "\n" for old, new in zip(before, parts) if new == NO)
        if NO in parts and not is_list:
            return NO
        if top[0] == "(" and group.span() == (1, len(top) - 1) and len(parts) == 1 and (
                parts[0] != core and not re.search(r"\s", outline(parts[0]))):
            return parts[0]
        new = without(parts, NO).replace(NO, "").replace(YES, "true").rstrip()
        inside = inside.replace(core, new) if new else ""
        text = text[:group.start()] + inside + text[group.end():]
    return text


def choice(parts: list[str]) -> str:
    """Of ?:, which takes the other side if one is absent."""
    condition, mark, rest = expression(parts[0]), parts[1], "".join(parts[2:])
    if ":" in mark:
        return without([condition, mark, expression(rest)], NO)
    sides = split(rest, r"(?<!\?):")
    first, second = expression(sides[0]), expression("".join(sides[2:]))
    if condition == NO or first == NO and condition != YES:
        return second
    if condition == YES or second == NO:
        return first
    return condition + mark + first + sides[1] + second


def expression(text: str) -> str:
    """NO, YES, or text that has neither."""
    if NO not in text:
        return text
    if len(parts := split(text, ASSIGN)) > 1:
        target, value = expression(parts[0]), expression("".join(parts[2:]))
        return NO if NO in (target, value) else target + parts[1] + value.replace(YES, "true")
    if len(parts := split(text, r"\?:?")) > 1:
        return choice(parts)
    for operator, neutral, decisive in (r"\|\|", NO, YES), ("&&", YES, NO), (r" [|+]\s", NO, YES):
        if len(parts := split(text, operator)) > 1:
            parts = each_folded(parts)
            return decisive if decisive in parts else without(parts, neutral)
    if len(parts := split(text, "!=")) > 1:
        parts = each_folded(parts)
        return {0: "".join(parts), 1: YES}.get(parts.count(NO), NO)
    if text[0] == "!":
        operand = expression(text[1:])
        return {NO: YES, YES: NO}.get(operand, "!" + operand)
    return in_brackets(text)


def zero_of(declaration: str) -> str:
    start = re.split(r"[=(]", declaration)[0]
    return "NULL" if "*" in start else "false" if "bool" in start else "0"


def without_declarators(text: str) -> str:
    """Of a declaration, less the variables or members that are marked."""
    start = DECLARATION.match(code_of(text))
    if not start:
        return NO if NO in text else text
    parts = split(text[start.end():].rstrip(";"), ",")
    rest = without([NO if part.lstrip("*").startswith(NO) else part for part in parts], NO)
    return NO if rest == NO else start[1] + rest + ";"


def writes(name: str, code: str) -> int:
    return len(re.findall(rf"(?<![\w.>]){name}(?:\.\w+|\[[^]]*\])*\s*(?:{ASSIGN}|\+\+|--)"
                          rf"|(?:(?<!&)&|\+\+|--){name}\b(?!->)", code))


def is_read(name: str, code: str) -> bool:
    stores = re.findall(rf"(?m)^\s*{name}(?:\.\w+)* \|?= ", code)
    return len(re.findall(rf"(?<![\w.>])(?<!struct )(?<!enum ){name}\b", code)) > len(stores) + 1


def shifted(text: str, columns: int) -> str:
    """Move all lines but the first."""
    def move(match: re.Match[str]) -> str:
        tabs, spaces = divmod(len(match[1].expandtabs()) + columns, 8)
        return "\n" + "\t" * max(tabs, 0) + " " * spaces

    return re.sub(r"\n([ \t]+)", move, text) if columns else text


def render(statements: list[Statement], depth: int) -> str:
    lines = ""
    for each in statements:
        is_label = each.head.endswith(":")
        level = depth - is_label if each.depth else 0
        text = shifted(each.text, 8 * (level - each.depth)) or compound(each, level)
        lead = shifted("\n" + each.lead, 8 * (level - each.depth))[1:]
        lines += (lead if lines else lead.lstrip("\n")) + "\t" * level + text + "\n"
    return lines


def compound(statement: Statement, depth: int) -> str:
    chain = [statement]
    while len(last := chain[-1].otherwise) == 1 and last[0].head.startswith("if ("):
        chain += last
    heads = [shifted(each.head, 8 * (depth - each.depth)) for each in chain]
    bodies = [each.body or [] for each in chain] + [last] * bool(last)
    heads = [heads[0], *("else " + head for head in heads[1:]), "else"]
    if not statement.tail and all(
            len(body) == 1 and not (statement.has_braces and (
                body[0].body or "\n" in body[0].lead.lstrip("\n") + body[0].head))
            for body in bodies):
        return ("\t" * depth).join(f"{head}\n{render(body, depth + 1)}"
                                   for head, body in zip(heads, bodies))[:-1]
    return " ".join(f"{head} {{\n{render(body, depth + 1)}" + "\t" * depth + "}"
                    for head, body in zip(heads, bodies)) + statement.tail


def without_last_guards(statements: list[Statement], jump: str) -> list[Statement]:
    while statements and not statements[-1].otherwise and simple_ones(statements[-1:]) == [jump]:
        statements = statements[:-1]
    return statements


class Function:
    """One pass over a function that has marks."""

    def __init__(self, text: str) -> None:
        self.code, self.variables = code_of(text), variables_of(text)
        self.signature, body = parts_of(text)
        self.parameters = parameters_of(text)
        self.never_set: set[str] = set()
        self.body = without_last_guards(self.block(body, is_outermost=True), "return;")
        self.text = f"{self.signature}{{\n{render(self.body, 1)}}}\n"

    def declaration(self, text: str) -> str:
        text = without_declarators(text)
        for name, whole in declared(text).items():
            value = "".join(split(whole, ASSIGN)[2:])
            new = expression(value)
            if new == NO and writes(name, self.code) == 1:
                self.never_set.add(name)
            text = text.replace(value, {NO: zero_of(whole), YES: "true"}.get(new, new), 1)
        return text

    def simple(self, text: str, is_outermost: bool) -> str:
        if DECLARATION.match(code_of(text)):
            return self.declaration(text)
        if text.startswith("return "):
            value = expression(text[len("return "):-1]).replace(YES, "true")
            if value == NO and not is_outermost:
                return NO
            return f"return {value.replace(NO, zero_of(self.signature))};"
        new = expression(text[:-1])
        target, *rest = split(text[:-1], ASSIGN)
        value, whole = "".join(rest[1:]), self.variables.get(target, "=")
        if new != NO:
            return NO if new == f"{target} = {target}" else new + text[-1]
        # A call that fills in an argument stays, and so does the first value of a variable.
        if NO not in value and re.fullmatch(r"\w+\(.*[ (]&\w.*\)", value, re.DOTALL):
            return value + ";"
        if "=" not in whole and whole not in self.parameters and rest[0] == " = " and (
                writes(target, self.code) > 1 and not re.search(rf"\b{target}\b", value)):
            return f"{target} = {zero_of(whole)};"
        return NO

    def cases(self, statements: list[Statement]) -> list[Statement]:
        """A case goes with its last label, its return, or all that it does."""
        groups: list[tuple[list[Statement], list[Statement]]] = []
        for each in statements:
            is_label = each.head.endswith(":")
            if not groups or is_label and groups[-1][1]:
                groups.append(([], []))
            groups[-1][0 if is_label else 1].append(each)
        kept = []
        for labels, old in groups:
            labels = [label for label in labels if NO not in label.head]
            is_default = any(label.head == "default:" for label in labels)
            new = self.block(old, is_outermost=is_default)
            lost_return = old[-1].head.startswith("return") and not (
                new and JUMP.match(new[-1].head))
            is_idle = len(old) > 1 and simple_ones(new) == ["break;"]
            if is_default or labels and not (lost_return or is_idle):
                kept += labels + (new or [replace(old[0], head="break;", text="break;", body=None)])
        return kept

    def statement(self, old: Statement, is_outermost: bool) -> list[Statement]:
        if old.body is None:
            text = self.simple(old.head, is_outermost)
            return [] if text == NO else [replace(old, head=text, text=text)]
        word, _, inside = old.head[:-1].partition("(")
        body = self.cases(old.body) if word == "switch " else self.block(old.body)
        otherwise = self.block(old.otherwise)
        clauses = each_folded(split(inside, ";"))
        if word == "if " and clauses == [YES]:
            return self.block(old.body, is_outermost)
        if word not in ("if ", "switch "):
            body = without_last_guards(body, "continue;")
        if NO in word or NO in clauses or all(
                head in ("default:", "break;") and word != "if " or declared(head)
                for head in simple_ones(body)):
            # An "else if" may have had its braces only for the sake of this branch.
            return [replace(each, text="") if each.body else each for each in otherwise]
        head = f"{word}({''.join(clauses)})".replace(YES, "true") if inside else old.head
        return [replace(old, text="", head=head, body=body, otherwise=otherwise)]

    def block(self, statements: list[Statement], is_outermost: bool = False) -> list[Statement]:
        kept: list[Statement] = []
        is_dead, has_gap, directives = False, False, ""
        for old in statements:
            is_dead &= not old.head.endswith(":")
            new = [] if is_dead else self.statement(old, is_outermost) if NO in old.text else [old]
            has_gap |= old.lead.startswith("\n")
            if new:
                is_same = new[0].head.split(" ")[0] == old.head.split(" ")[0]
                lead = old.lead if is_same or "\n#" in "\n" + old.lead else new[0].lead
                new[0] = replace(new[0], lead=directives + "\n" * has_gap + lead.lstrip("\n"))
                is_dead = old.body is not None and bool(JUMP.match(new[-1].head))
                has_gap, directives = False, ""
            else:
                directives += "".join(re.findall(r"(?m)^#.*\n", old.lead))
            kept += new
        return kept

    def does_nothing(self) -> bool:
        return all(declared(head) or re.fullmatch(r"return( false| NULL| 0)?;", head)
                   for head in simple_ones(self.body))


def with_unused(function: str, parameter: str) -> str:
    signature, brace, body = function.partition("\n{\n")
    signature = re.sub(re.escape(parameter) + r"(?=[,)])", r"\g<0> __maybe_unused", signature, 1)
    start = signature[:outline(signature).rindex("(") + 1].rpartition("\n")[2]
    if max(len(line.expandtabs()) for line in signature.split("\n")) > WIDTH:
        first, *rest = re.split(r",\s+", signature)
        signature = first
        for each in rest:
            fits = len(f"{signature}, {each},".rpartition("\n")[2].expandtabs()) <= WIDTH
            signature += f", {each}" if fits else shifted(f",\n {each}", len(start) - 1)
    return signature + brace + body


def function(old: str, text: str) -> str:
    """@text is @old with marks.  Variables go with their last use, and it with its last effect."""
    before, parameters = code_of(old), parameters_of(old)
    while True:
        folded = Function(text)
        if folded.does_nothing():
            return NO
        code = code_of(folded.text)
        idle = {name for name, whole in variables_of(folded.text).items()
                if whole not in parameters
                and (is_read(name, before) and not is_read(name, code)
                     or writes(name, before) and not writes(name, code))}
        text = marked(folded.text, idle | folded.never_set)
        if NO not in text:
            break
    for label in re.findall(r"(?m)^(\w+):$", text):
        text = text if f"goto {label};" in text else text.replace(f"\n{label}:", "")
    for parameter in parameters:
        for name in declared(parameter):
            if "__maybe" not in parameter and name not in NAME.findall(
                    code_of(text).partition("\n{\n")[2]):
                text = with_unused(text, parameter)
    return re.sub(r"(?m)^#if.*\n#endif.*\n", "", text)
