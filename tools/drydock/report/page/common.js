// The run, and the pieces that views are made of. Whatever came from the run is only ever a text node.

const run = JSON.parse(document.getElementById('run').textContent);
const tracks = run.tracks.map(([name, kind, busy, turns]) => ({name, kind, busy, turns}));
const events = run.traceEvents.filter(event => event.ph !== 'M');
events.forEach((event, index) => {
  event.track = tracks[event.tid - 1];
  event.end = event.ts + (event.dur ?? 0);
  event.followsGap = index > 0 && event.n !== events[index - 1].n + 1;
});
const eventsOf = category => events.filter(event => event.cat === category);

const views = [];
const TRACK_TINTS = {idle: 'grey', task: 'blue', interrupt: 'amber', softirq: 'violet', hardware: 'teal', ring: 'green'};

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(child => child || child === 0));
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const span = (kind, ...children) => html('span', {class: kind}, children);
const code = (...children) => html('code', {}, children);
const tag = (tint, text) => span(`tag ${tint}`, text);
const note = (...children) => html('p', {class: 'soft'}, children);
const card = (title, ...children) => html('section', {}, html('h2', {}, title), children);
const key = (tint, text) => span('soft', span(`swatch ${tint}`), text);
const address = (view, choices = {}) => `#${view}?${new URLSearchParams(choices)}`;
const link = (view, choices, ...children) => html('a', {href: address(view, choices)}, children);
const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const count = number => number.toLocaleString('en');
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;
const hex = (number, digits = 8) => `0x${number.toString(16).padStart(digits, '0')}`;
const clipped = (text, most) => text.length > most ? `${text.slice(0, most - 1)}…` : text;
// Times are in microseconds.
const instant = time => `${(time / 1e6).toFixed(7)} s`;
function duration(time) {
  const [size, unit] = Math.abs(time) >= 1e6 ? [1e6, 's'] : Math.abs(time) >= 1e3 ? [1e3, 'ms'] : [1, 'µs'];
  return `${Number((time / size).toPrecision(3))} ${unit}`;
}
const momentLink = time => link('timeline', {at: time}, instant(time));

// Shows a long list a part at a time, so that a view opens at once.
function inParts(parent, items, show, first = 0) {
  const part = 200;
  let shown = 0;
  const more = html('button', {onclick: () => addUpTo(shown + part)});
  function addUpTo(end) {
    parent.append(...items.slice(shown, end).map(show));
    shown = Math.min(end, items.length);
    more.textContent = `Show more of the other ${count(items.length - shown)}`;
    more.hidden = shown === items.length;
  }
  addUpTo(first + part);
  return more;
}

// A heading that starts with ">" is for a column that is aligned to the right.
function table(headings, rows, cellsOf = row => row) {
  const alignment = column => headings[column].startsWith('>') && 'right';
  const body = html('tbody');
  const more = inParts(body, rows, row =>
    html('tr', {}, cellsOf(row).map((cell, column) => html('td', {class: alignment(column)}, cell))));
  const head = headings.map((text, column) => html('th', {class: alignment(column)}, text.replace('>', '')));
  return html('div', {}, html('table', {}, html('thead', {}, html('tr', {}, head)), body), more);
}

// A search box, and what `show` makes of the items that have every word in it.
function searchable(label, items, textOf, show, initial = '') {
  const result = html('div');
  const box = html('input', {type: 'search', placeholder: label, 'aria-label': label, value: initial, oninput: update});
  function update() {
    const words = box.value.toLowerCase().split(/\s+/);
    const found = items.filter(item => words.every(word => !word || textOf(item).toLowerCase().includes(word)));
    result.replaceChildren(found.length ? show(found) : note('Nothing matches.'));
  }
  update();
  return [box, result];
}

function searchCard(title, about, ...search) {
  const [box, result] = searchable(...search);
  return html('section', {}, html('div', {class: 'controls'}, html('h2', {}, title), box), about, result);
}

// Marks one of a view's links as chosen, and notes that in the address without drawing the view again.
function markChosen(anchor) {
  document.querySelector('main [aria-current]')?.removeAttribute('aria-current');
  anchor.setAttribute('aria-current', 'true');
  history.replaceState(null, '', anchor.getAttribute('href'));
}

// A list at the left, of which the arrow keys or a click choose one to show at the right.
function choiceList(view, items, label, chosen, choose) {
  const list = html('ul', {class: 'choices', onkeydown(event) {
    const item = event.target.closest('li');
    const next = {ArrowDown: item.nextSibling, ArrowUp: item.previousSibling}[event.key]?.firstChild;
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  }});
  const more = inParts(list, items, item => html('li', {}, html('a', {
    href: address(view, {pick: item.number}),
    'aria-current': item === chosen && 'true',
    onclick(event) {
      event.preventDefault();
      markChosen(event.currentTarget);
      choose(item);
    },
  }, label(item))), Math.max(items.indexOf(chosen), 0));
  return html('div', {}, list, more);
}

// `draw` is given a context whose unit is a CSS pixel, and the width.
function drawing(height, label, draw) {
  const canvas = html('canvas', {role: 'img', 'aria-label': label, style: `height: ${height}px`});
  canvas.redraw = () => {
    const width = canvas.clientWidth;
    if (!width) return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${colour('mono')}`;
    pen.textBaseline = 'middle';
    draw(pen, width);
  };
  new ResizeObserver(canvas.redraw).observe(canvas);
  return canvas;
}

function selectionNote() {
  return events.length < run.eventCount &&
    note(`Of ${count(run.eventCount)} events this report keeps ${count(events.length)}: ${run.selection}. ` +
         'Counts and totals are of the whole run.');
}
