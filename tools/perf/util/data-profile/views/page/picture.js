// SPDX-License-Identifier: GPL-2.0
/* A struct drawn with one row for each cache line, as it is and as advised. */
/* global make, note, plural, hex, percent */
/* global profile, view, accessOf, costOf, unit, link, namedIn, fieldsOf, isWithin */
/* exported showLayouts */

const LINE_SIZE = profile.cache_line_size;
/* A struct of so few lines is drawn whole. */
const FEW_LINES = 8;
/* About so many letters fit in a row. */
const ROW_LETTERS = 80;

const lineOf = offset => Math.floor(offset / LINE_SIZE);

/* From pale yellow to dark red, with letters that can be read on it. */
const heatStyle = part => `background: hsl(${48 - 46 * part}, 90%, ${86 - 48 * part}%); ` +
                          `color: ${part > 0.85 ? "#fff" : "#000"};`;

/* The end of a path says most. */
const fit = (path, room) => path.length > room && /.\./.test(path) ?
  fit(path.slice(path.indexOf(".", 1)), room) : path;

/* The part of a box that is in one line.  Tab stops once at each field that has samples. */
function drawPiece(picture, box, line) {
  const {type, hottest, costsOfLines} = picture, {field} = box;
  const start = Math.max(box.start, line * LINE_SIZE);
  const size = Math.min(box.end, (line + 1) * LINE_SIZE) - start;
  const isSplit = size < box.end - box.start;
  const isHot = accessOf(field) && (!isSplit || box.hotLines.has(line));
  const cost = isSplit && costsOfLines ? Math.min(box.cost, costsOfLines.get(line) || 0) : box.cost;
  const share = Math.round(100 * box.cost / costOf(accessOf(type))) || "<1";
  const figure = isHot && box.cost ? `${share}%${isSplit ? " in all" : ""}` : "";
  const isStop = isHot && costsOfLines && !box.hasStop;
  const node = make("a", {
    href: link(type, field),
    class: "box",
    tabindex: isStop ? null : -1,
    title: `${field.label}: ${field.type}, ${plural(field.size, "byte")} at ${hex(box.start)}` +
           (figure && `, ${figure}`),
    style: `left: ${100 * (start % LINE_SIZE) / LINE_SIZE}%; width: ${100 * size / LINE_SIZE}%; ` +
           `z-index: ${box.rank}; ${isHot ? heatStyle(Math.sqrt(cost / hottest)) : ""}`,
  }, make("span", {}, fit(field.label, ROW_LETTERS * size / LINE_SIZE)), make("span", {}, figure));

  box.hasStop = box.hasStop || isStop;
  node.field = field;
  return node;
}

function drawLine(picture, line) {
  const start = line * LINE_SIZE, cost = picture.costsOfLines && picture.costsOfLines.get(line);

  return make("div", {class: "line"},
    make("div", {}, hex(start),
      cost > 0 && `\n${percent(cost, costOf(accessOf(picture.type)))}`),
    make("div", {class: "bytes"}, picture.boxes
      .filter(box => box.start < start + LINE_SIZE && box.end > start && box.end > box.start)
      .map(box => drawPiece(picture, box, line))));
}

/* Each line that has samples is drawn.  Of members that overlap, the costliest is on top. */
function drawPicture(type, boxes, size, costsOfLines) {
  const picture = {type, boxes, costsOfLines, hottest: 1}, last = lineOf(Math.max(size, 1) - 1);
  const lines = new Set([...boxes.flatMap(box => [...box.hotLines]),
    ...costsOfLines ? costsOfLines.keys() : []]);
  const chosen = boxes.find(box => isWithin(view.field, box.field) ||
                                   isWithin(box.field, view.field));
  let next = 0;

  [...boxes].sort((a, b) => a.cost - b.cost).forEach((box, rank) => {
    box.rank = rank;
    picture.hottest = Math.max(picture.hottest, box.cost);
  });
  for (let line = 0; last < FEW_LINES && line <= last; line++)
    lines.add(line);
  if (chosen && !chosen.hotLines.size)
    lines.add(lineOf(chosen.start));

  const skipTo = line => line > next &&
    make("div", {class: "skipped"}, `${plural(line - next, "line")} with no samples`);
  const rows = [...lines].sort((a, b) => a - b).map(line => {
    const skipped = skipTo(line);

    next = line + 1;
    return [skipped, drawLine(picture, line)];
  });

  return make("div", {class: "picture"}, rows, skipTo(last + 1));
}

/* A field that is moved by `shift` bytes.  A long one takes its hot lines along. */
function boxOf(field, shift, costsOfLines) {
  const access = accessOf(field), size = field.size || (access ? 1 : 0);
  const hotOffsets = !access ? [] : [...costsOfLines.keys()]
    .filter(line => line >= lineOf(field.offset) && line * LINE_SIZE < field.offset + size)
    .map(line => Math.max(line * LINE_SIZE, field.offset));

  if (access && !hotOffsets.length)
    hotOffsets.push(field.offset);
  return {field, start: field.offset + shift, end: field.offset + shift + size,
    cost: costOf(access), hotLines: new Set(hotOffsets.map(offset => lineOf(offset + shift)))};
}

/* Each field goes along with the member of the struct that it is in. */
function drawAdvised(type, costsOfLines) {
  const shifts = new Map(type.advice.members.map(member =>
    [`${member.old_offset} ${member.name}`, member.offset - member.old_offset]));
  const shiftOf = field => field.outer ? shiftOf(field.outer) :
    shifts.get(`${field.offset} ${field.name}`) || shifts.get(`${field.offset} null`) || 0;
  const boxes = fieldsOf(type).map(field => boxOf(field, shiftOf(field), costsOfLines));

  return drawPicture(type, boxes.sort((a, b) => a.start - b.start), type.advice.after.size, null);
}

function showLayouts(type) {
  const layout = type.layouts.find(each => each.event === view.event);
  const costsOfLines = new Map((layout ? layout.cache_lines : []).map(line =>
    [line.line, costOf(line)]));
  const boxes = fieldsOf(type).map(field => boxOf(field, 0, costsOfLines));

  return namedIn(type).some(each => each.path) && [
    make("div", {class: "beside"},
      make("div", {id: "layout"}, make("h2", {}, "Layout"),
        drawPicture(type, boxes, type.size, costsOfLines)),
      type.advice && make("div", {id: "advised"}, make("h2", {}, "As advised"),
        drawAdvised(type, costsOfLines))),
    note(`Each row is a cache line of ${LINE_SIZE} bytes. Colours and percentages are shares ` +
         `of the type's ${unit()}; grey has no samples. Choose a field to see its code.`)];
}
