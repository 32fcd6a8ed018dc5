// Shows the view that the address names, such as #objects?pick=eth0.

const main = document.querySelector('main');
const themeButton = document.getElementById('theme');

function showView() {
  const [name, query] = location.hash.slice(1).split('?');
  const view = views.find(each => each.name === name) ?? views[0];
  const focused = document.activeElement;
  document.title = `${view.title} · drydock report`;
  for (const anchor of document.querySelectorAll('nav a')) {
    if (anchor.hash === `#${view.name}`) anchor.setAttribute('aria-current', 'page');
    else anchor.removeAttribute('aria-current');
  }
  main.replaceChildren();
  fill(main, {}, [view.show(Object.fromEntries(new URLSearchParams(query)))]);
  if (!focused.isConnected) (document.getElementById(focused.id) ?? main).focus({preventScroll: true});
  document.querySelector('.choices [aria-current]')?.scrollIntoView({block: 'nearest'});
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
  themeButton.textContent = isDark ? 'Light' : 'Dark';
  document.querySelectorAll('canvas').forEach(canvas => canvas.redraw());
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
prefersDark.addEventListener('change', () => setTheme(prefersDark.matches));
themeButton.addEventListener('click', () => setTheme(document.documentElement.dataset.theme !== 'dark'));
addEventListener('hashchange', showView);
addEventListener('keydown', event => {
  const view = views[event.key - 1];
  const isTyping = event.target.matches('input[type="search"], select');
  if (view && !isTyping && !event.ctrlKey && !event.altKey && !event.metaKey) location.hash = view.name;
});

document.querySelector('nav').append(...views.map((view, index) =>
  html('a', {href: `#${view.name}`, title: `Key ${index + 1}`}, view.title)));
setTheme(prefersDark.matches);
showView();
