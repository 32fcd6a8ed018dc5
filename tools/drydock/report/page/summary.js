// What the run did, and what it found.

function findingCard(finding) {
  const rest = finding.text.split('\n').slice(finding.source.length ? 2 : 1).join('\n');
  return html('section', {class: 'finding'},
    html('h2', {}, tag('red', finding.kind), ' ', finding.message),
    note(finding.line ? code(`${finding.file}:${finding.line}`, ', ') : '', 'at ', momentLink(finding.time)),
    finding.source.length > 0 && html('pre', {class: 'source'}, finding.source.map(([number, text]) =>
      html('div', {class: number === finding.line && 'blamed'}, span('soft', `${number}`.padEnd(8)), text))),
    html('pre', {class: 'soft'}, rest));
}

function cpuTime() {
  const working = tracks.filter(track => track.turns).sort((a, b) => b.busy - a.busy);
  const idle = tracks.find(track => track.kind === 'idle');
  return card('CPU time',
    table(['Context', '>Turns', '>Time', ''], working, track => [
      tag(TRACK_TINTS[track.kind], track.name), count(track.turns), duration(track.busy),
      html('div', {class: `bar ${TRACK_TINTS[track.kind]}`, style: `width: ${160 * track.busy / working[0].busy}px`})]),
    note(`Idle, or on the way between these: ${duration(idle.busy)}.`));
}

views.push({name: 'summary', title: 'Summary', show() {
  const figure = (value, label, kind) => html('div', {}, html('b', {class: kind}, value), span('soft', label));
  const calls = run.calls.reduce((sum, call) => sum + call.at(-1), 0);
  return [
    card('The run', code(run.command),
      html('div', {class: 'figures'},
        figure(count(run.findingCount), run.findingCount === 1 ? 'finding' : 'findings', run.findingCount ? 'bad' : 'good'),
        figure(duration(run.duration), 'of virtual time'),
        figure(count(run.framesIn), 'frames in'),
        figure(count(run.framesOut), 'frames out'),
        figure(count(calls), 'calls through pointers'),
        figure(count(run.accesses), 'register accesses')),
      run.modules.length > 0 && note('Modules: ', run.modules.map(name => [link('objects', {module: name}, name), ' '])),
      selectionNote()),
    run.findings.map(findingCard),
    run.findings.length < run.findingCount && note(`Only the first ${run.findings.length} findings are shown.`),
    html('div', {class: 'split'},
      cpuTime(),
      card('Log', run.log.length ?
        html('pre', {class: 'pane'}, run.log.map(([time, text]) => [span('soft', `[${(time / 1e6).toFixed(6)}] `), text, '\n'])) :
        note('It is empty.'))),
    run.drops.length > 0 && card('Dropped packets', table(['>Count', 'Where and why'], run.drops,
      ([why, times]) => [count(times), link('packets', {find: why}, why)])),
  ];
}});
