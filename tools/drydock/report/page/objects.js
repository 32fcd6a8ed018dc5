// The objects as a graph, and one of them in detail.

const KINDS = [
  {type: 'struct net_device', name: 'net device', tint: 'teal', column: 1},
  {type: 'struct bus_type', name: 'bus', tint: 'amber', column: 0},
  {type: 'struct class', name: 'class', tint: 'amber', column: 0},
  {type: 'struct device_driver', name: 'driver', tint: 'green', column: 2},
  {type: 'struct device', name: 'device', tint: 'blue', column: 1},
];
const VARIABLE = {name: 'variable', tint: 'grey', column: 3};
const DATA = {name: 'data', tint: 'violet', column: 4};
const TABLE = {name: 'ops table', tint: 'amber', column: 5};
const COLUMNS = ['Buses and classes', 'Devices', 'Drivers', 'Variables', 'Data', 'Ops tables'];

const plainType = field => field.type.replace(/^const /, '');
const isStruct = field => field.fields && /^struct\b[^[]*$/.test(plainType(field));
const slotsOf = field => field.fields?.filter(each => each.slot) ?? [];
const isTable = field => slotsOf(field).length > 0 && slotsOf(field).length * 2 >= field.fields.length;

// Every field, outermost first, each with its path from the object.
function flatten(layout) {
  const all = [Object.assign(layout, {path: ''})];
  for (const outer of all) {
    for (const field of outer.fields ?? []) {
      const joint = outer.path && field.name && !field.name.startsWith('[') ? '.' : '';
      all.push(Object.assign(field, {outer, path: outer.path + joint + field.name}));
    }
  }
  return all;
}

const objects = run.objects.map((object, number) => {
  const fields = flatten(object.layout);
  const kind = KINDS.find(each => fields.some(field => plainType(field) === each.type && !field.path.includes('['))) ??
               (isTable(object.layout) ? TABLE : object.variable ? VARIABLE : DATA);
  const text = fields.find(field => /^".+"$/.test(field.value ?? '') &&
                                    (!kind.type || field.path.endsWith(kind.name === 'device' ? 'kobj.name' : 'name')))?.value;
  const label = (kind.type && text?.slice(1, -1)) || object.variable ||
                `${plainType(object.layout).replace('struct ', '')} ${text ?? ''}`.trim();
  return {...object, number, fields, kind, label, gone: object.seen < run.duration, users: []};
});
for (const object of objects) {
  for (const field of object.fields) {
    if (field.to && field.to[0] !== object.number) objects[field.to[0]].users.push({object, field});
  }
}

const isListLink = field => /^struct h?list_(head|node)$/.test(field.outer?.type);
// The device model's own lists only repeat what its pointers say.
const isEdge = (object, field) => !isListLink(field) || (field.name !== 'prev' && !object.kind.type);

function neighboursOf(object) {
  const targets = object.fields.filter(field => field.to && isEdge(object, field)).map(field => objects[field.to[0]]);
  const sources = object.users.filter(use => isEdge(use.object, use.field)).map(use => use.object);
  return [...new Set([...targets, ...sources])].filter(other => other !== object);
}

function nodesFor(module) {
  if (!module) return objects.filter(object => object.kind.type || (object.kind === DATA && object.own));
  const isNotable = object => object.kind.type || object.kind === TABLE || object.own;
  const core = objects.filter(object => object.module === module && isNotable(object));
  return [...new Set([...core, ...core.flatMap(neighboursOf).filter(other =>
    isNotable(other) || (other.module && other.kind === VARIABLE && neighboursOf(other).some(each => each.own)))])];
}

// Devices go in order of their bus or class, and everything else as near to its neighbours as it can.
function placeNodes(nodes, columnOf) {
  const rows = new Map();
  const groupOf = device => neighboursOf(device).find(other => other.kind.column === 0)?.number ?? objects.length;
  for (const column of [1, 0, 2, 4, 3, 5]) {
    const wanted = nodes.filter(node => columnOf(node) === column).map(node => {
      const near = neighboursOf(node).filter(other => rows.has(other) && (column > 2 || other.kind.column === 1));
      const row = column === 1 || !near.length ? 0 : near.reduce((sum, other) => sum + rows.get(other), 0) / near.length;
      return {node, row: Math.floor(row), group: column === 1 ? groupOf(node) : Number(node.kind === VARIABLE)};
    });
    let free = 0;
    for (const {node, row} of wanted.sort((a, b) => a.group - b.group || a.row - b.row)) {
      rows.set(node, free = Math.max(free, row));
      free++;
    }
  }
  return rows;
}

function graph(module, chosen, choose) {
  const nodes = nodesFor(module);
  if (!nodes.length) return note('This module has no objects that could be found.');
  const isCrowded = new Set(nodes.map(node => node.kind.column)).size > 4;
  const columnOf = node => isCrowded && !node.kind.type ? DATA.column : node.kind.column;
  const rows = placeNodes(nodes, columnOf);
  const columns = [...new Set(nodes.map(columnOf))].sort();
  const gap = 26, pitch = 27, height = 21;
  const width = Math.min(230, (720 - gap * columns.length) / columns.length);
  const x = node => 2 + columns.indexOf(columnOf(node)) * (width + gap);
  const y = node => 24 + rows.get(node) * pitch;
  const edges = nodes.flatMap(from => neighboursOf(from)
    .filter(to => rows.has(to) && (x(from) - x(to) || from.number - to.number) < 0)
    .map(to => {
      const [start, top, bottom] = [x(from) + width, y(from) + height / 2, y(to) + height / 2];
      const end = x(from) === x(to) ? start : x(to);
      const bend = start === end ? start + gap * 0.8 : (start + end) / 2;
      return {from, to, line: svg('path', {class: 'edge', d: `M${start} ${top}C${bend} ${top} ${bend} ${bottom} ${end} ${bottom}`})};
    }));
  const lines = svg('g', {}, edges.map(edge => edge.line));
  function highlight(object) {
    for (const {from, to, line} of edges) {
      if (line.classList.toggle('near', from === object || to === object)) lines.append(line);
    }
  }
  highlight(chosen);
  const size = [columns.length * (width + gap), 28 + (Math.max(...rows.values()) + 1) * pitch];
  return svg('svg', {viewBox: `0 0 ${size.join(' ')}`, width: size[0], 'aria-label': 'Objects and their pointers'},
    columns.map((column, index) => svg('text', {class: 'soft', x: 2 + index * (width + gap), y: 12}, COLUMNS[column])),
    lines,
    nodes.sort((a, b) => x(a) - x(b) || y(a) - y(b)).map(node => svg('a', {
      class: `node ${node.kind.tint} ${node.gone ? 'gone' : ''}`,
      href: address('objects', {module, pick: node.number}),
      'aria-current': node === chosen && 'true',
      onclick(event) {
        event.preventDefault();
        markChosen(event.currentTarget);
        highlight(node);
        choose(node);
      },
    },
    svg('title', {}, `${node.label}: ${node.layout.type}`),
    svg('rect', {class: 'box', x: x(node), y: y(node), width, height, rx: 5}),
    node.kind.column === 0 && svg('text', {class: 'soft', x: x(node) + width - 6, y: y(node) + 14.5, 'text-anchor': 'end'}, node.kind.name),
    svg('text', {x: x(node) + 6, y: y(node) + 14.5}, clipped(node.label, Math.floor((width - 10) / 7.25))))));
}

// The embedded structs that code goes back from: those that have a count or methods, or are pointed at.
function basesOf(object) {
  const pointedAt = new Set(object.users.filter(use => isEdge(use.object, use.field))
    .map(({field}) => `${field.to[1]} ${plainType(field).replace(' *', '')}`));
  const isBase = field => /^struct (kobject|kref|cdev)$/.test(field.type) || KINDS.some(kind => kind.type === field.type) ||
    (object.own && (pointedAt.has(`${field.at} ${plainType(field)}`) || (!field.outer.outer && slotsOf(field).length > 0)));
  const bases = new Set();
  for (const field of object.fields.filter(each => each.outer && isStruct(each) && isBase(each))) {
    for (let each = field; each.outer; each = each.outer) bases.add(each);
  }
  return object.fields.filter(field => bases.has(field));
}

function nesting(field, bases, depth = 0) {
  const parts = [];
  for (const each of field.fields) {
    if (bases.includes(each)) parts.push(nesting(each, bases, depth + 1));
    else if (Array.isArray(parts.at(-1))) parts.at(-1).push(each.name);
    else parts.push([each.name]);
  }
  return html('div', {class: `nest ${['blue', 'green', 'amber', 'violet'][depth % 4]}`},
    html('div', {}, depth > 0 && span('soft', `+${field.at - field.outer.at} `), plainType(field), ' ', depth > 0 && html('b', {}, field.name)),
    !parts.every(Array.isArray) && parts.map(part => Array.isArray(part) ? span('soft', part.length > 3 ? `${part[0]} … ${part.at(-1)}` : part.join(', ')) : part));
}

function objectLink(object, module, offset = 0) {
  return link('objects', {module, pick: object.number}, object.label, offset > 0 && ` +${offset}`);
}

function fieldRow(field, module, depth) {
  const target = field.to && objects[field.to[0]];
  const cells = [
    span('', `+${field.at}`),
    html('span', {class: 'name', title: field.type, style: `padding-left: ${depth * 14}px`},
      field.name, field.bits && `:${field.bits}`, ' ', span('soft', field.type)),
    html('span', {title: field.value}, target && !field.value?.startsWith('"') ? ['→ ', objectLink(target, module, field.to[1])] : field.value),
  ];
  if (!field.fields) return html('div', {class: 'field'}, cells);
  const details = html('details', {}, html('summary', {class: 'field'}, cells));
  details.addEventListener('toggle', () => details.append(...fieldRows(field, module, depth + 1)), {once: true});
  return details;
}

function fieldRows(outer, module, depth) {
  const rows = outer.fields.map(field => fieldRow(field, module, depth));
  return outer.more ? [...rows, html('div', {class: 'field'}, span(''), span('soft', `and ${outer.more} more`))] : rows;
}

function opsTables(object) {
  const own = object.fields.filter(field => slotsOf(field).length > 0).map(field => ({title: field.path || 'Its own', field}));
  const pointed = object.fields.filter(field => field.to?.[1] === 0 && objects[field.to[0]].kind === TABLE)
    .map(field => ({title: `${field.path} → ${objects[field.to[0]].label}`, field: objects[field.to[0]].layout}));
  return [...pointed, ...own].filter(({field}) => slotsOf(field).some(slot => slot.value !== 'NULL')).map(({title, field}) => {
    const empty = slotsOf(field).filter(slot => slot.value === 'NULL').map(slot => slot.name);
    return [
      html('h3', {}, title, ' ', span('soft', plainType(field))),
      table(['Slot', 'Function'], slotsOf(field).filter(slot => slot.value !== 'NULL'),
        slot => [slot.name, run.calls.some(call => call[4] === slot.value) ? link('calls', {find: slot.value}, slot.value) : slot.value]),
      empty.length > 0 && note('NULL: ', code(empty.join(', '))),
    ];
  });
}

function objectDetail(object, module) {
  const {layout} = object;
  const bases = isStruct(layout) ? basesOf(object) : [];
  const counts = object.fields.filter(field => /(refs\.counter|^refcnt|^mnt_count|^s_active|^i_count\.counter)$/.test(field.path));
  const users = object.users.filter(use => isEdge(use.object, use.field));
  return html('div', {},
    html('h2', {}, tag(object.kind.tint, object.kind.name), ' ', object.label),
    note(code(layout.type), `, ${counted(layout.size, 'byte')}`,
      object.variable ? [', the variable ', code(object.variable)] : object.address > 0 && ` at ${hex(object.address)}`,
      object.module && `, from ${object.module}`, '. ',
      object.inferred && 'Its type is inferred from the size of its allocation. ',
      object.gone && ['It was gone by the end, and is shown as it was at ', momentLink(object.seen), '.']),
    counts.map(field => html('p', {}, 'Reference count ', html('b', {}, field.value), ' in ',
      code(field.path.replace(/(\.refcount)?(\.refs)?\.counter$/, '')))),
    bases.length > 0 && [
      html('h3', {}, 'What is embedded in what'),
      nesting(layout, bases),
      table(['Downcast', '>Subtracts'], bases.filter(field => isStruct(field.outer) && isStruct(field)), field =>
        [`container_of(p, ${plainType(field.outer)}, ${field.name})`, counted(field.at - field.outer.at, 'byte')]),
    ],
    opsTables(object),
    html('h3', {}, 'Layout'),
    layout.fields ? fieldRows(layout, module, 0) : fieldRow(layout, module, 0),
    users.length > 0 && [html('h3', {}, 'Pointed to by'),
      table(['Object', 'Field'], users, use => [objectLink(use.object, module), use.field.path])]);
}

views.push({name: 'objects', title: 'Objects', show({module = '', pick}) {
  if (!objects.length) return card('Objects', note('No module of this run has debug information for any.'));
  const shown = nodesFor(module);
  const chosen = objects[pick] ?? [...shown, ...objects].find(object => object.label === pick || object.layout.type === pick) ??
                 shown.find(object => object.kind.name === 'net device' && object.module) ?? shown.at(-1) ?? objects[0];
  const detail = html('section', {class: 'pane'}, objectDetail(chosen, module));
  const menu = (label, options, go) => html('select', {'aria-label': label, id: label, onchange: event => { location.hash = go(event.target.value); }},
    options);
  const option = (value, text, selected) => html('option', {value, selected}, text);
  const everyObject = menu('Object', [...KINDS, DATA, VARIABLE, TABLE].map(kind => html('optgroup', {label: kind.name},
    objects.filter(object => object.kind === kind).map(object => option(object.number, clipped(object.label, 28), object === chosen)))),
  number => address('objects', {module, pick: number}));
  return html('div', {class: 'split', style: '--columns: minmax(0, 1.2fr) minmax(0, 1fr)'},
    html('section', {class: 'pane'},
      html('div', {class: 'controls'}, html('h2', {}, 'Objects'),
        menu('Module', ['', ...run.modules].map(name => option(name, name || 'All modules', name === module)), name => address('objects', {module: name})),
        everyObject),
      graph(module, chosen, object => {
        everyObject.value = object.number;
        detail.replaceChildren(objectDetail(object, module));
      }),
      note('A line is a pointer. A dashed object was gone by the end of the run.',
        run.objectsLeftOut && ' There were too many objects to keep them all.')),
    detail);
}});
