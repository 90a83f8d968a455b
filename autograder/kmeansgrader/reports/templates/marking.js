// A step is one question for one team or person. It has two boxes: its mark and its comment.
// An edit is a changed copy of a box. Each is stored at once, and Save writes them all to a file.
"use strict";
const $ = (id) => document.getElementById(id);
const { course, marker, questions, pictures, steps: tasks } = JSON.parse($("data").textContent);
const REUSE_KEYS = "qwertyuiopsdfghjklzx";
const OTHER_COMMENTS = 5;
const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;
const BLANKS = {}, END = {}; // the two steps that are no task
const blanks = tasks.filter((task) => task.is_blank);
const steps = [...tasks.filter((task) => !task.is_blank), ...(blanks.length ? [BLANKS] : []), ...blanks, END];

// Storage
const prefix = `kmeans ${course} ${marker}/`;
const stored = {};
function load() {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(prefix)) stored[key.slice(prefix.length)] = JSON.parse(localStorage[key]);
}
function store(key, value) {
  stored[key] = value;
  guarded(() => localStorage.setItem(prefix + key, JSON.stringify(value)));
}
function guarded(use) {
  try { use(); } catch { $("warning").hidden = false; }
}
const keyOf = (box) => `${box.student}/${box.kind}/${box.cell}`;
const edits = () => Object.values(stored).filter((value) => value?.kind);
const edit = (box, change) => store(keyOf(box), { ...box, ...change, at: Math.max(Date.now() / 1000, now(box).at + 0.001) });
function now(box) {
  const mine = stored[keyOf(box)];
  return mine && mine.at > box.at && scale(mine) === scale(box) ? mine : box;
}
const scale = (box) => [box.answer, box.out_of, ...box.ticks.map((tick) => tick.points + tick.text)].join();

// Marks
const round = (points) => Math.round(points * 100) / 100;
const value = (text) => Number(text.replaceAll(",", ""));
const outOf = (task) => questions[task.question].out_of;
function pointsOf(task) {
  const { text, ticks } = now(task.mark);
  if (!text.trim()) return null;
  if (ticks.length) return ticks.reduce((sum, tick) => sum + (tick.met ? tick.points : 0), 0);
  const points = /^\s*\d*[.,]?\d*\s*$/.test(text) ? Number(text.replace(",", ".")) : NaN;
  return points <= outOf(task) ? points : null;
}
const isOpen = (step) => step === END || (step === BLANKS ? blanks.some(isOpen) : pointsOf(step) === null);
function tick(task, isMet) {
  const ticks = now(task.mark).ticks.map((one, place) => ({ ...one, met: isMet(one.met, place) }));
  edit(task.mark, { text: "ticked", ticks });
}
function giveAll(task, met) {
  if (task.mark.ticks.length) tick(task, () => met);
  else edit(task.mark, { text: String(met ? outOf(task) : 0) });
}
const linesOf = (task) => now(task.comment).text.split("\n").filter((line) => line.trim());
function reusable() { // this question's lines, then the latest of the other questions'
  const own = new Set(tasks.filter((task) => task.question === step.question).flatMap(linesOf));
  const others = [...new Set(tasks.flatMap(linesOf))].filter((line) => !own.has(line));
  return [...own, ...others.slice(-OTHER_COMMENTS)];
}

// What keys and buttons do
let step, showNames = false;
const actions = {
  next() {
    if (step === END) return tasks.some(isOpen) ? go(steps.find(isOpen)) : actions.save();
    if (step === BLANKS) blanks.filter(isOpen).forEach((task) => giveAll(task, false));
    else if (isOpen(step) && step.mark.ticks.length) giveAll(step, false);
    else if (!$("points").value && !step.mark.ticks.length && step.proposal !== null) edit(step.mark, { text: String(step.proposal) });
    if (!isOpen(step)) go(steps.slice(steps.indexOf(step) + 1).find(isOpen));
  },
  all() { if (step.mark) { giveAll(step, true); actions.next(); } },
  clear() { if (step.mark) { edit(step.mark, {}); go(step); } },
  back: () => go(steps[steps.indexOf(step) - 1] ?? step),
  skip: () => go(steps[steps.indexOf(step) + 1] ?? step),
  names() { showNames = !showNames; go(step); },
  save() {
    const file = new Blob([JSON.stringify({ marker, boxes: edits() })], { type: "application/json" });
    make("a", { href: URL.createObjectURL(file), download: `marks-${marker}.json` }).click();
    store("saved", Math.max(0, ...edits().map((box) => box.at)));
    showProgress();
  },
};
function toggle(place) {
  if (step.mark?.ticks[place]) { tick(step, (met, at) => (at === place ? !met : met)); showMarks(); }
}
function allBut(place) {
  if (step.mark.ticks[place]) { tick(step, (_, at) => at !== place); actions.next(); }
}
function reuse(line) {
  if (!line) return;
  const lines = linesOf(step);
  edit(step.comment, { text: (lines.includes(line) ? lines.filter((other) => other !== line) : [...lines, line]).join("\n") });
  $("comment").value = now(step.comment).text;
  showMarks();
}
function onKey(event) {
  const { key, target } = event, letter = key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target === $("questions")) return;
  if (target === $("comment")) {
    if (key !== "Escape" && (key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    return key === "Enter" && !isOpen(step) ? actions.next() : go(step);
  }
  if (key === "Enter" && target.matches("button, a, summary") && isTabbing) return;
  const named = { enter: "next", a: "all", n: "names", delete: "clear", arrowleft: "back", arrowright: "skip" }[letter];
  if (named) { if (!event.repeat || letter.startsWith("arrow")) actions[named](); }
  else if (!step.mark || key.length > 1) return;
  else if (letter === "c") $("comment").focus();
  else if (REUSE_KEYS.includes(letter)) reuse(reusable()[REUSE_KEYS.indexOf(letter)]);
  else if (step.mark.ticks.length && /\d/.test(key)) toggle((Number(key) + 9) % 10);
  else if (event.shiftKey && event.code.startsWith("Digit") && !event.repeat) allBut(event.code.at(-1) - 1);
  else return;
  event.preventDefault();
}

// Showing
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
// `html` has been cleaned. Names and numbers are found in its text, never in its markup.
function fill(element, html, task) {
  const content = make("template", { innerHTML: html }).content;
  for (const image of content.querySelectorAll("img")) image.src = pictures[image.getAttribute("src")] ?? image.src;
  for (const link of content.querySelectorAll("a")) link.target = "_blank";
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT), texts = [];
  while (task && walker.nextNode()) texts.push(walker.currentNode);
  const expected = task && (questions[task.question].expected.match(NUMBER) ?? []).filter((n) => n.length > 1).map(value);
  for (const text of texts) {
    const parts = masked(text.data, task).split(new RegExp(`(${NUMBER.source})`));
    text.replaceWith(...parts.map((part, n) => (n % 2 && expected.includes(value(part)) ? make("mark", {}, part) : part)));
  }
  element.replaceChildren(content);
}
function masked(text, task) {
  if (showNames) return text;
  const WORD = /[\p{L}\p{N}]+/gu, members = task.team.map((member) => member.match(WORD) ?? []);
  const mask = (word) => {
    const place = /^\d{1,4}$|^.$/.test(word) ? -1 : members.findIndex((words) => words.includes(word));
    return place < 0 ? word : `[student ${place + 1}]`;
  };
  return text.replace(WORD, mask).replace(/(\[student \d\])([ ,.'’-]+\1)+/g, "$1");
}
function choice(key, isOn, onclick, ...content) {
  const button = make("button", { className: "choice", onclick }, make("kbd", {}, key), make("span", {}, ...content));
  button.setAttribute("aria-pressed", isOn);
  return button;
}
function showProgress() {
  const done = tasks.filter((task) => !isOpen(task)).length;
  const unsaved = edits().filter((box) => box.at > (stored.saved ?? 0)).length;
  Object.assign($("bar"), { max: tasks.length || 1, value: done });
  $("progress").textContent = `${done} of ${tasks.length} marked`;
  $("save").textContent = "Save file" + (unsaved ? ` (${unsaved} new)` : "");
}
function showMarks() {
  const question = questions[step.question], points = pointsOf(step), hasBox = !step.mark.ticks.length;
  $("score").textContent = `${points === null ? "–" : round(points)} / ${round(question.out_of)}`;
  const offered = points ?? (hasBox ? (now(step.mark).text ? null : step.proposal) : 0);
  $("confirm").textContent = offered === null ? `Type 0 to ${question.out_of} first` : `Give ${round(offered)}, and go on`;
  $("criteria").replaceChildren(...now(step.mark).ticks.map((one, n) =>
    choice(n < 10 ? (n + 1) % 10 : "", one.met, () => toggle(n), `${one.text} (${round(one.points)})`,
      make("div", { className: "hint", innerHTML: question.hints[n] }))));
  $("reused").replaceChildren(...reusable().map((line, n) =>
    choice(REUSE_KEYS[n]?.toUpperCase() ?? "", linesOf(step).includes(line), () => reuse(line), line)));
  showProgress();
}
function showTask() {
  const question = questions[step.question], alike = tasks.filter((task) => task.question === step.question);
  const item = question.item === question.title ? "" : `${question.item} · `;
  $("who").textContent = `${item}${alike.indexOf(step) + 1} of ${alike.length}` + (showNames || step.needs_name ? ` · ${step.who}` : "");
  $("title").textContent = question.title;
  fill($("asked"), question.prompt);
  fill($("notes"), question.notes);
  fill($("answer"), step.answer, step);
  fill($("beside"), step.beside, step);
  if (step.needs_name) $("answer").append(make("p", {}, "Look up ", make("b", {}, step.who)));
  else $("files").append(...Object.entries(step.files).map(([name, href]) => make("a", { href, target: "_blank" }, masked(name, step))));
  $("earlier").textContent = `This is to mark again. It had ${step.earlier}.`;
  $("earlier").hidden = !step.earlier;
  $("box").hidden = step.mark.ticks.length > 0;
  $("points").value = now(step.mark).text;
  $("points").placeholder = step.proposal ?? "";
  $("comment").value = now(step.comment).text;
  showMarks();
  if (!$("box").hidden) { $("points").focus(); $("points").select(); }
}
function showOverview() {
  const left = (step === END ? tasks : blanks).filter(isOpen);
  const link = (task) => make("li", {}, make("button", { onclick: () => go(task) }, questions[task.question].title + (showNames ? ` · ${task.who}` : "")));
  const [title, text, confirm] =
    step === BLANKS ? [`${left.length} unanswered`, "Nothing was written for these. Open one to see it, or confirm them all.", "Give each 0"]
    : left.length ? [`${left.length} still to mark`, "You can save the file now too, and again later.", "Go to the first"]
    : ["All marked", "Save the file, and send it to the instructor.", "Save file"];
  $("title").textContent = title;
  $("confirm").textContent = confirm;
  $("answer").replaceChildren(make("p", {}, text), make("ul", {}, ...(step === END ? [] : left.map(link))));
  showProgress();
}
function go(to) {
  step = to;
  store("step", step.mark ? keyOf(step.mark) : "");
  document.activeElement.blur();
  for (const id of ["who", "beside", "files"]) $(id).replaceChildren();
  for (const id of ["judge", "prompt", "all", "clear"]) $(id).hidden = !step.mark;
  $("prompt").hidden ||= !questions[step.question].prompt;
  $("questions").value = step.question ?? (step === BLANKS ? " blanks" : "");
  step.mark ? showTask() : showOverview();
  for (const pane of document.querySelectorAll("main > *")) pane.scrollTop = 0;
}

// Starting
let isTabbing = false; // Enter presses a button only for someone who reached it by Tab
for (const name in actions) $(name).onclick = actions[name];
for (const [name, { title }] of Object.entries(questions)) $("questions").add(new Option(title, name));
if (blanks.length) $("questions").add(new Option("Unanswered", " blanks"));
$("questions").onchange = ({ target }) => {
  const its = steps.filter((one) => one.question === target.value);
  go(its.find(isOpen) ?? its[0] ?? BLANKS);
};
$("points").oninput = ({ target }) => { edit(step.mark, { text: target.value }); showMarks(); };
$("comment").oninput = ({ target }) => { edit(step.comment, { text: target.value }); showProgress(); };
addEventListener("keydown", (event) => { isTabbing ||= event.key === "Tab"; onKey(event); });
addEventListener("mousedown", () => (isTabbing = false));
addEventListener("click", ({ target }) => target.matches("img") && target.classList.toggle("large"));
addEventListener("storage", () => guarded(load)); // the same page in another tab
guarded(load);
const last = tasks.find((task) => keyOf(task.mark) === stored.step);
go(last && (isOpen(last) || now(last.mark) !== last.mark) ? last : steps.find(isOpen));
