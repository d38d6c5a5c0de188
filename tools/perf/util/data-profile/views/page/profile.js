// SPDX-License-Identifier: GPL-2.0
/* Questions about the profile, which is that of --type-json, and the addresses of its parts. */
/* global $, percent */
/* exported profile, view, accessOf, costOf, unit, shareOfAll, place, link, typeWithId */
/* exported namedIn, fieldsOf, isWithin, distinctionOf */

const profile = JSON.parse($("profile").textContent);
/* What is being shown.  The address sets it. */
const view = {event: 0, type: null, field: null};

const accessOf = thing => thing.accesses.find(access => access.event === view.event);

function hasLatency() {
  const all = profile.events[view.event];

  return 2 * all.samples_with_latency > all.samples;
}

/* As in perf's layout: by latency if most samples have one, else by period. */
function costOf(count) {
  if (!count)
    return 0;
  return hasLatency() ? count.cost : count.period || count.samples;
}

function unit() {
  if (hasLatency())
    return "latency";
  return /^(cpu|task)-clock/.test(profile.events[view.event].name) ? "time" : "sampled events";
}

const shareOfAll = thing => percent(costOf(accessOf(thing)), costOf(profile.events[view.event]));
const place = at => `${at.file.split("/").pop()}:${at.line}`;

const typesById = new Map(profile.types.map(type => [type.id, type]));
const typeWithId = id => typesById.get(id);

/* The address of a type or of one of its fields; with no type, that of the summary. */
function link(type, field, event = view.event) {
  return "#" + new URLSearchParams({
    ...type && {type: type.id},
    ...field && {field: field.label},
    ...field && field.nth > 1 && {nth: field.nth},
    ...event && {event},
  });
}

/*
 * The members that have a name, and the variables.  Each gets a `label`, and `nth` counts those
 * with one label, as when a class hides a member of its base.  A member gets its `outer` one.
 */
function namedIn(type) {
  if (!type.named) {
    const seen = new Map(), outers = [];

    for (const member of type.members) {
      member.outer = outers[member.depth - 1];
      outers[member.depth] = member;
    }
    type.named = [...type.members.filter(member => member.name !== null), ...type.variables];
    for (const each of type.named) {
      each.label = each.path || each.name || "(other)";
      each.nth = (seen.get(each.label) || 0) + 1;
      seen.set(each.label, each.nth);
    }
  }
  return type.named;
}

const isWithin = (field, outer) =>
  Boolean(field) && (field === outer || isWithin(field.outer, outer));

/* Whether a member holds any whose name is not reserved for the language's library. */
function hasOwnMember(members, index) {
  for (let i = index + 1; i < members.length && members[i].depth > members[index].depth; i++) {
    if (members[i].name !== null && !/^_[_A-Z]/.test(members[i].name))
      return true;
  }
  return false;
}

/* The named members that are not opened: a cold struct stays whole, as does a std::mutex. */
function fieldsOf(type) {
  let closed = Infinity;

  namedIn(type);
  return type.members.filter((member, i) => {
    if (member.depth > closed)
      return false;
    closed = member.name === null || (accessOf(member) && hasOwnMember(type.members, i)) ?
      Infinity : member.depth;
    return closed !== Infinity;
  });
}

const namesakes = new Map();

for (const type of profile.types)
  namesakes.set(type.short_name, [...namesakes.get(type.short_name) || [], type]);

/* What tells a type from the others with its short name, if there are any. */
function distinctionOf(type) {
  const all = namesakes.get(type.short_name);
  const ways = [each => each.declaration && place(each.declaration), each => `${each.size} bytes`,
    each => each.name, each => `id ${each.id}`];
  const tells = way => way(type) && all.every(each => each === type || way(each) !== way(type));

  return all.length > 1 && ways.find(tells)(type);
}
