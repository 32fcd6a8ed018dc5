// Processes' memory, the slab caches, and the mount tree.

const PAGES = {'.': ['', 'absent'], r: ['blue', 'present'], w: ['amber', 'present and written']};
const size = bytes => bytes >= 1 << 20 ? `${Number((bytes / (1 << 20)).toFixed(1))} MiB` : `${bytes / 1024} KiB`;

// Of a large area, only the first and the last pages are known.
function pageCells(start, end, pages) {
  const half = pages.length / 2;
  const known = pages.length < (end - start) / 4096 ? `${pages.slice(0, half)}…${pages.slice(half)}` : pages;
  return html('div', {class: 'cells'}, [...known.replace(/[.…]{24,}/g, '....…....')].map(state =>
    PAGES[state] ? html('i', {class: PAGES[state][0], title: PAGES[state][1]}) : span('soft', state)));
}

function mapDetail(map) {
  const since = run.maps.findLast(other => other.pid === map.pid && other.time < map.time)?.time ?? 0;
  const faults = eventsOf('fault').filter(event => event.args.process === map.pid && event.ts > since && event.ts <= map.time);
  return html('div', {},
    html('div', {class: 'controls'}, html('h2', {}, `${map.task}, process ${map.pid}`), Object.values(PAGES).map(page => key(...page))),
    note('Its areas when it ended, at ', momentLink(map.time), '. Each square is a page.'),
    table(['>Start', '>Size', '>Rights', 'What', '>Faults', 'Pages'], map.areas, ([start, end, rights, name, pages]) => [
      hex(start), size(end - start), rights, name || span('soft', 'anonymous'),
      faults.filter(({args}) => args.address >= start && args.address < end).length,
      pageCells(start, end, pages)]),
    faults.length > 0 && [html('h3', {}, 'Page faults'),
      table(['>Time', '>Address', 'Kind'], faults, event => [momentLink(event.ts), hex(event.args.address), event.name])]);
}

function addressSpaces(pick) {
  const maps = run.maps.map((map, number) => ({...map, number}));
  if (!maps.length) return card('Memory maps', note('Only kernel threads ran, and they have no memory of their own.'));
  const chosen = maps[pick] ?? maps.find(map => map.task === pick) ?? maps.reduce((a, b) => b.areas.length > a.areas.length ? b : a);
  const detail = html('section', {class: 'pane'}, mapDetail(chosen));
  const label = map => span('mono', map.task, ' ', span('soft', `pid ${map.pid}, ${counted(map.areas.length, 'area')}`));
  return html('div', {class: 'split', style: '--columns: 300px minmax(0, 1fr)'},
    html('section', {class: 'pane'}, html('h2', {}, 'Memory maps'),
      choiceList('memory', maps, label, chosen, map => detail.replaceChildren(mapDetail(map)))),
    detail);
}

views.push({name: 'memory', title: 'Memory', show: ({pick}) => [
  addressSpaces(pick),
  card('Slab caches at the end', table(['Cache', '>Object size', '>In use', '>Per slab', '>Slabs', 'How full'],
    run.caches.filter(cache => cache[4] > 0), ([name, bytes, used, perSlab, slabs]) => [
      name, count(bytes), count(used), perSlab, count(slabs),
      html('div', {class: 'bar blue', style: `width: ${200 * used / (perSlab * slabs)}px`})])),
]});

function mountItem(mount, number) {
  const children = run.mounts.map((child, index) => child.parent === number && index !== number && mountItem(child, index));
  return html('li', {},
    html('div', {}, html('b', {}, mount.path), tag(mount.module === 'kernel' ? 'blue' : 'green', mount.type), mount.readOnly && tag('amber', 'read-only'),
      span('soft', ` from ${mount.source}, on superblock ${mount.superblock >> 20}:${mount.superblock & 0xfffff}`),
      mount.module !== 'kernel' && [span('soft', ', by the module '), link('objects', {module: mount.module}, mount.module)]),
    html('ul', {}, children));
}

views.push({name: 'mounts', title: 'Mounts', show: () => card('The mount tree at the end', run.mounts.length ?
  [note('Each line is a vfsmount. Those with the same superblock show one file system.'), html('ul', {class: 'tree'}, mountItem(run.mounts[0], 0))] :
  note('No script ran, so nothing was mounted.'))});
