// SPDX-License-Identifier: GPL-2.0
/* The list of types and its search, and the way from an address to what is shown and focused. */
/* global $, make, note, breakable, code, showSummary, showType, showCode */
/* global profile, view, accessOf, costOf, shareOfAll, link, typeWithId, namedIn, isWithin */
/* global distinctionOf */

/* Of one type's fields, so many are listed as hits. */
const MAX_HITS = 30;

const byCost = (a, b) => costOf(accessOf(b)) - costOf(accessOf(a));

/* "Table::lookups", "table.lookups" and "table lookups" are the same words. */
function search(type, words) {
  const names = `${type.short_name} ${type.name}`.toLowerCase();
  const rest = words.filter(word => !names.includes(word)), last = words.slice(-1);
  const isHit = field => [...rest, ...last].every(word => field.label.toLowerCase().includes(word));
  const hits = words.length ? namedIn(type).filter(isHit) : [];
  const found = new Set(hits);
  /* The members of a hit have its name in theirs. */
  const isInHit = field => field.outer && (found.has(field.outer) || isInHit(field.outer));

  return (!rest.length || hits.length > 0) && hits.filter(hit => !isInHit(hit)).sort(byCost);
}

function listType(type, words) {
  const hits = search(type, words);
  const share = thing => make("span", {}, accessOf(thing) && shareOfAll(thing));

  return hits && [
    make("a", {href: link(type), title: type.name, "data-id": type.id},
      make("span", {}, breakable(type.short_name),
        distinctionOf(type) && make("small", {}, distinctionOf(type))), share(type)),
    hits.slice(0, MAX_HITS).map(field => make("a", {href: link(type, field), class: "field"},
      make("span", {}, breakable(field.label)), share(field))),
    hits.length > MAX_HITS && note(`and ${hits.length - MAX_HITS} more`)];
}

/* Scroll only the list: scrollIntoView() would also move the report, and where Tab goes on. */
function markInList() {
  const list = $("types");

  for (const entry of list.querySelectorAll("[data-id]")) {
    const isCurrent = entry.dataset.id === (view.type ? view.type.id : "summary");

    if (!isCurrent) {
      entry.removeAttribute("aria-current");
      continue;
    }
    const box = entry.getBoundingClientRect(), frame = list.getBoundingClientRect();

    entry.setAttribute("aria-current", "page");
    if (box.top < frame.top || box.bottom > frame.bottom)
      list.scrollTop += box.top - frame.top - frame.height / 3;
  }
}

function showList() {
  const words = $("search").value.toLowerCase().split(/\s+|::|\.|->/).filter(Boolean);
  const rows = profile.types.filter(type => words.length || accessOf(type) || type.advice)
    .sort(byCost).map(type => listType(type, words));

  $("types").replaceChildren(make("div", {},
    !words.length && make("a", {href: link(), "data-id": "summary"}, make("b", {}, "Summary")),
    words.length > 0 && !rows.some(Boolean) ? "Nothing matches." : rows));
}

function unfold(isOpen) {
  document.querySelector("nav").classList.toggle("open", isOpen);
  $("fold").setAttribute("aria-expanded", isOpen);
}

/* Set `view` from the address.  Returns what to say of any part that the page does not have. */
function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1)), event = Number(asked.get("event"));
  const nth = Number(asked.get("nth") || 1);

  view.event = event in profile.events ? event : 0;
  view.type = typeWithId(asked.get("type"));
  view.field = view.type &&
    namedIn(view.type).find(each => each.label === asked.get("field") && each.nth === nth);

  if (asked.has("type") && !view.type)
    return ["This page has no type with the id ", code(asked.get("type")), ". A type's id " +
      "changes with its layout, and a page leaves out the types with few samples."];
  if (view.type && asked.has("field") && !view.field)
    return ["This type has no field ", code(asked.get("field")), "."];
  return event !== view.event && "This page has no such event, so it shows the first.";
}

/* Mark the links to the chosen field, and to what it holds or is in.  Returns them. */
function markField() {
  const isChosen = field => isWithin(field, view.field) || isWithin(view.field, field);

  return [...$("main").querySelectorAll(".box, #fields a")].filter(node =>
    (node.closest("tr") || node).classList.toggle("chosen",
      Boolean(view.field) && isChosen(node.field)));
}

/* The report that is drawn.  It stays while only the field changes, and with it the focus. */
let drawn = {};

function show() {
  const notice = readAddress(), {event, type, field} = view;
  const isNew = event !== drawn.event || type !== drawn.type || notice || drawn.notice;
  const focused = document.activeElement, closed = drawn.field;

  if (event !== drawn.event) {
    $("event").value = event;
    showList();
  }
  /* A field with no samples may be in a line that is not drawn yet. */
  if (isNew || (field && !markField().length)) {
    $("main").replaceChildren(make("article", {},
      notice && make("p", {class: "notice", role: "alert"}, notice),
      type ? showType(type) : showSummary()), type ? make("aside", {id: "code"}) : "");
    document.title = `${type ? type.short_name + " - " : ""}Data type profile`;
  }
  drawn = {event, type, field, notice};
  if (type)
    $("code").replaceWith(showCode(type, field));
  unfold(false);
  markInList();

  const marked = markField();
  const wasClosed = closed && !field && !isNew && !focused.isConnected;
  const target = marked.includes(focused) ? focused : wasClosed ?
    [...$("main").querySelectorAll("a")].find(node => isWithin(node.field, closed)) : marked[0];

  if (!target)
    scrollTo(0, 0);
  /* The arrow keys go through the events, so their menu keeps the focus. */
  if (focused !== $("event") && (location.hash || focused !== document.body))
    (target || $("main").querySelector("h1")).focus({preventScroll: true});
  if (target)
    target.scrollIntoView({block: "nearest"});
}

profile.events.forEach((each, i) => $("event").append(make("option", {value: i}, each.name)));
$("event").hidden = profile.events.length < 2;
$("event").onchange = () => {
  location.hash = link(view.type, view.field, Number($("event").value));
};
$("search").oninput = () => {
  showList();
  unfold(true);
  markInList();
};
$("fold").onclick = () => {
  unfold($("fold").getAttribute("aria-expanded") !== "true");
  markInList();
};
$("skip").onclick = () => $("main").querySelector("h1").focus();

/* A link to the present address raises no hashchange. */
addEventListener("click", event => {
  const anchor = event.target.closest("a");

  if (anchor && anchor.hash === location.hash && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show();
  }
});
addEventListener("hashchange", show);
history.scrollRestoration = "manual";
show();
