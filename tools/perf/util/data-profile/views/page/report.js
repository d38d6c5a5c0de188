// SPDX-License-Identifier: GPL-2.0
/* What the page says: the summary, a type, and the code that touches a field. */
/* global make, note, breakable, code, prose, table, copyable, plural, hex, percent */
/* global profile, view, accessOf, costOf, unit, shareOfAll, place, link, typeWithId */
/* global namedIn, fieldsOf, distinctionOf, showLayouts */
/* exported showSummary, showType, showCode */

const KINDS = {true: "True", false: "False", neighbour: "Neighbour"};

function showRecording() {
  const {host, cpu, cpuid, command} = profile.recording;
  const events = profile.events.map(event => `${plural(event.samples, "sample")} of ${event.name}`);

  return note([...events, host, cpu || cpuid, command.join(" ")].filter(Boolean).join(" · "));
}

function showFinding(finding) {
  const type = typeWithId(finding.id);

  return !finding.title ? make("p", {}, prose(finding.text)) : make("div", {class: "finding"},
    make("h3", {}, type ? make("a", {href: link(type)}, finding.title) : finding.title),
    make("p", {}, prose(finding.text)));
}

/* The findings of --type-summary, in its order. */
function showSummary() {
  const ofKind = kind => profile.summary.filter(finding => finding.kind === kind);
  const section = (kind, heading) => ofKind(kind).length > 0 &&
    make("section", {id: kind}, make("h2", {}, heading), ofKind(kind).map(showFinding));
  const changes = section("change", "Worth changing, best first");

  return [make("h1", {tabindex: -1}, "Data type profile"), showRecording(),
    !profile.types.length &&
      make("p", {}, "No data type has enough samples; perf annotate --type-stat says why."),
    changes || make("p", {}, "No change of layout is advised. Each struct's page says why."),
    section("fight", "Fights over cache lines that no advised layout ends"),
    !changes && section("time", "Where the time goes"),
    section("limit", "What this recording could not show")];
}

/* The fields on one side of a finding, each once, with links to those that the page has. */
function showSides(sides, shown) {
  const keyOf = side => `${side.id} ${side.offset} ${side.variable}`;
  const unlisted = new Set(sides.map(keyOf));

  return sides.filter(side => unlisted.delete(keyOf(side)))
    .map((side, i) => {
      const type = typeWithId(side.id), name = side.path || side.variable;
      const namesakes = type ? namedIn(type).filter(each => each.label === name) : [];
      const field = namesakes.find(each => each.offset === side.offset) || namesakes[0];
      const text = code(type === shown && name ? name :
        `${type ? type.short_name : side.type} ${name || ""}`.trim());

      return [i > 0 && ", ", type ? make("a", {href: link(type, field)}, text) : text,
        side.file && ` (${place(side)})`];
    });
}

/* Verdicts that have one cause, costliest first. */
function showFight(verdicts, type) {
  const lead = verdicts[0], isGuess = profile.sharing_guesses.includes(lead);
  const share = verdicts.reduce((sum, verdict) => sum + verdict.share, 0);

  return make("div", {class: "finding"},
    make("h3", {}, isGuess ? `A guess at ${lead.kind} sharing: up to ` :
      `${KINDS[lead.kind]} sharing${lead.predicted ? ", predicted" : ""}: `,
    `${share.toFixed(1)}% of all ${lead.share_of}`),
    make("p", {}, "Written: ", showSides(verdicts.map(each => each.written), type)),
    make("p", {}, "Disturbed: ", showSides(verdicts.map(each => each.disturbed), type)),
    lead.kind === "true" &&
      make("p", {}, "No layout helps: write it less often, or give each thread a copy."),
    note(isGuess ? "The samples have no data addresses, so the threads may use different " +
                   "objects. 'perf record --data-type' would settle it." :
      `Seen in ${plural(lead.objects, "object")}, on ${plural(lead.cpus, "CPU")}.`));
}

function showSharing(type) {
  const findings = new Map();

  for (const verdict of [...profile.sharing, ...profile.sharing_guesses])
    findings.set(verdict.finding, [...findings.get(verdict.finding) || [], verdict]);

  const own = [...findings.values()].filter(verdicts =>
    verdicts.some(each => each.written.id === type.id || each.disturbed.id === type.id));

  return own.length > 0 && make("section", {id: "sharing"}, make("h2", {}, "Sharing"),
    own.map(verdicts => showFight(verdicts, type)));
}

function showChange(advice) {
  const whole = gain => Math.round(100 * gain);
  const [low, high] = [whole(advice.run_gain_low), whole(advice.run_gain_high)];
  const lineClass = line => ({"+": "added", "-": "removed"})[line[0]];

  return [
    make("p", {}, `${advice.is_guess ? "A guess" : "An estimate"}: this layout saves ` +
      `${whole(advice.estimated_run_gain)}% of the run` +
      (low < high ? ` (${low} to ${high}%)` : "") +
      `. It has ${advice.after.size} bytes, where today's has ${advice.before.size}.`),
    make("ul", {}, advice.members.filter(member => member.reason).map(member =>
      make("li", {}, code(member.name || "(no name)"), ": ", prose(member.reason)))),
    advice.passed_over &&
      make("p", {}, "The source does not allow a better layout: ", prose(advice.passed_over)),
    advice.declaration && copyable("declaration", "The declaration", advice.declaration),
    advice.patch && copyable("patch", "The patch", advice.patch, lineClass),
    advice.no_patch && make("p", {}, "There is no patch: ", prose(advice.no_patch))];
}

function showAdvice(type) {
  const answer = type.advice || type.no_advice;

  return answer && make("section", {id: "advice"}, make("h2", {}, "Advice"),
    type.advice ? showChange(answer) : make("p", {}, "No change: ", prose(answer.reason), "."),
    answer.notes.map(each => note(prose(each.text))));
}

function showFields(type) {
  const hot = [...fieldsOf(type), ...type.variables].filter(accessOf)
    .sort((a, b) => costOf(accessOf(b)) - costOf(accessOf(a)));
  const samplesOf = kind => field => accessOf(field)[kind].samples;
  const linkTo = field =>
    Object.assign(make("a", {href: link(type, field)}, breakable(field.label)), {field});

  return hot.length > 0 && make("section", {id: "fields"},
    make("h2", {}, type.members.length ? "Fields" : "Variables", ", costliest first"),
    table([
      ["name", null, linkTo],
      ["offset", "in bytes from the start of the type", field => field.path && hex(field.offset)],
      ["cost", `its share of the type's ${unit()}`,
        field => percent(costOf(accessOf(field)), costOf(accessOf(type)))],
      ["loads", "samples that read it", samplesOf("load")],
      ["stores", "samples that write it", samplesOf("store")],
      ["atomics", "samples of atomic or exclusive accesses", samplesOf("atomic")],
      ["prefetches", "samples that fetch it ahead", samplesOf("prefetch")],
      ["covered", "samples of wider accesses, counted in an earlier field", samplesOf("covered")],
      ["misses", "samples that the first level cache did not serve",
        field => accessOf(field).misses],
      ["latency", "the mean, in cycles", field =>
        Math.round(accessOf(field).total_latency / accessOf(field).samples_with_latency)],
      ["guessed", "samples whose type rests on a heuristic", samplesOf("guessed")],
    ], hot));
}

function showType(type) {
  const access = accessOf(type);

  return [
    make("h1", {tabindex: -1, title: type.name}, code(type.short_name)),
    distinctionOf(type) && note(`Of the types with this name: ${distinctionOf(type)}`),
    make("p", {}, access ?
      `${plural(access.samples, "sample")}, ${shareOfAll(type)} of all ${unit()}. ` :
      type.accesses.length ? `It has no samples of ${profile.events[view.event].name}. ` :
        "Its samples are counted in the types that hold it. ",
    plural(type.size, "byte"), type.declaration && `, declared at ${place(type.declaration)}`, "."),
    access && access.inferred > 0 &&
      note("Inferred: these samples are imprecise, so each is charged to the access just " +
           "before it."),
    showLayouts(type), showSharing(type), showAdvice(type), showFields(type)];
}

/* The costliest places, and a row for what they leave. */
function showPlaces(heading, meanings, places, access, nameOf) {
  const rest = {isRest: true};

  for (const key of ["samples", "period", "cost"])
    rest[key] = places.reduce((left, each) => left - each[key], access[key]);

  return table([
    [heading, null, each => !each.isRest ? nameOf(each) :
      make("i", {}, places.length ? "the rest" : "not known")],
    ["samples", meanings[0], each => each.samples],
    ["cost", meanings[1], each => percent(costOf(each), costOf(access))],
  ], [...[...places].sort((a, b) => costOf(b) - costOf(a)), ...rest.samples ? [rest] : []]);
}

function showCode(type, field) {
  const access = accessOf(field || type), name = field ? field.label : type.short_name;

  return make("aside", {id: "code", class: field && "of-field", "aria-live": "polite"},
    make("h2", {}, field && make("a", {href: link(type)}, "Close"), "Who touches ", code(name)),
    field && field.path &&
      note(code(field.type), `, ${plural(field.size, "byte")} at ${hex(field.offset)}`),
    !access && make("p", {}, `It has no samples of ${profile.events[view.event].name}.`),
    access && !access.samples &&
      make("p", {}, "Only wider accesses, which start in an earlier field."),
    access && showPlaces("source line", [], access.own_lines, access, line =>
      make("span", {title: line.file}, place(line), line.inner && ` (${place(line.inner)})`)),
    access && showPlaces("function", ["how many were taken there",
      `its share of the ${field ? "field" : "type"}'s ${unit()}`], access.functions, access,
    each => make("span", {title: each.dso}, breakable(each.name))));
}
