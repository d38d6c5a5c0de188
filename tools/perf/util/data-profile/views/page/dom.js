// SPDX-License-Identifier: GPL-2.0
/* Pieces of markup that know nothing of the profile. */
/* exported $, make, note, breakable, code, prose, table, copyable, plural, hex, percent */

const $ = id => document.getElementById(id);

/* Names come from a binary, so they only ever become text nodes. */
function make(tag, attributes, ...children) {
  const node = document.createElement(tag);

  for (const [name, value] of Object.entries(attributes)) {
    if (value || value === 0)
      node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0)
      node.append(child);
  }
  return node;
}

const note = (...children) => make("p", {class: "note"}, children);
/* A long name goes on to the next line where one of its parts ends. */
const breakable = name => name.match(/.+?(::|[<.]|$)|^$/gs).map(part => [part, make("wbr", {})]);
const code = text => make("code", {}, breakable(text));
/* perf's sentences have names in backquotes. */
const prose = text => text.split("`").map((part, i) => i % 2 ? code(part) : part);
const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const hex = number => "0x" + number.toString(16);
const percent = (part, whole) => (100 * part / (whole || 1)).toFixed(1) + "%";

/*
 * A column is [heading, meaning, the cell of an item].  One that is empty for all items is left
 * out.  The meanings of the others follow the table.
 */
function table(columns, items, attributesOf = () => ({})) {
  const kept = columns.filter(([, , cellOf]) => items.some(cellOf));
  const rowOf = item => make("tr", attributesOf(item), kept.map(([, , cellOf], i) =>
    make(i ? "td" : "th", {}, cellOf(item) || "")));

  return items.length > 0 && [
    make("div", {class: "scrolls"}, make("table", {},
      make("thead", {}, make("tr", {}, kept.map(([heading, meaning]) =>
        make("th", {title: meaning}, heading)))),
      make("tbody", {}, items.map(rowOf)))),
    make("p", {class: "note columns"}, kept.map(([heading, meaning]) =>
      meaning && [make("b", {}, heading), `: ${meaning}. `]))];
}

/* A block of text with a Copy button. */
function copyable(id, title, text, classOf = () => null) {
  const block = make("pre", {}, text.split(/^/m).map(line =>
    make("span", {class: classOf(line)}, line)));
  const button = make("button", {title: `Copy: ${title}`}, "Copy");
  const status = make("span", {class: "note", role: "status"});

  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      status.textContent = "Copied";
    } catch (error) {
      /* A page that is served by plain HTTP has no clipboard. */
      getSelection().selectAllChildren(block);
      status.textContent = "Selected: press Ctrl-C";
    }
  };
  return make("div", {id, class: "text"},
    make("header", {}, make("h3", {}, title), status, button), block);
}
