// Calls through function pointers.

const calls = run.calls.map(([caller, callerPlace, slot, variable, name, place, module, times]) =>
  ({caller, callerPlace, slot, variable, name, place, module, times}));

function slotCell(slot) {
  if (!slot) return span('soft', 'a pointer in no table');
  const dot = slot.lastIndexOf('.') + 1;
  return [span('soft', slot.slice(0, dot)), html('b', {}, slot.slice(dot))];
}

function tableCell(variable) {
  const object = variable && objects.find(each => each.variable === variable);
  return object ? link('objects', {module: object.module, pick: object.number}, variable) : variable;
}

views.push({name: 'calls', title: 'Calls', show({find}) {
  return [
    searchCard('Calls through ops tables',
      note('Each call that reached a module through a function pointer, in the order of its first time.'),
      'Find a function or slot', calls, call => Object.values(call).join(' '),
      found => table(['Caller', 'Slot', 'Table', 'Function that ran', '>Times'], found, call => [
        [call.caller, ' ', span('soft', call.callerPlace || 'kernel')],
        slotCell(call.slot),
        tableCell(call.variable),
        [call.name, ' ', span('soft', call.place)],
        count(call.times)]),
      find),
    searchCard('In order', selectionNote(), 'Find a call', eventsOf('call'),
      event => [event.name, event.args.slot, event.args.caller, event.track.name].join(' '),
      found => table(['>Time', 'Context', 'Caller', 'Slot', 'Function that ran'], found, event =>
        [momentLink(event.ts), tag(TRACK_TINTS[event.track.kind], event.track.name), event.args.caller, slotCell(event.args.slot), event.name]),
      find),
  ];
}});
