// The page's controls: the picker of flame graphs, and the tools of each table.
'use strict';

function setUpPictures(panel) {
  const [picker, search, reset, found, holder, status] =
      ['select', 'input', 'button', 'output', '.picture', '.status'].map((name) => panel.querySelector(name));
  let graph;
  const find = () => {
    const {count, percent} = graph.search(search.value);
    found.value = search.value.trim() === '' ? '' :
        `${count} ${count === 1 ? 'match' : 'matches'}, ${percent.toFixed(1)}% of the time`;
  };
  const show = () => {
    holder.replaceChildren(panel.querySelectorAll('template')[picker.selectedIndex].content.cloneNode(true));
    graph = new FlameGraph(holder.querySelector('.flame'), (words) => (status.textContent = words));
    graph.select(graph.root);
    find();
  };
  picker.addEventListener('change', show);
  search.addEventListener('input', find);
  reset.addEventListener('click', () => graph.zoom(graph.root));
  show();
}

// The table with plain numbers, their units in the headings, and each row's group in a column.
function tableAsRows(table) {
  // A spreadsheet would run text that starts like a formula.
  const asText = (text) => (/^[=+\-@]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text);
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  const units = [];
  const rows = [];
  let group;
  for (const {cells} of table.tBodies[0].rows) {
    if (cells[0].classList.contains('group')) {
      group = cells[0].textContent;
      continue;
    }
    rows.push([asText(group ?? ''), ...[...cells].map(({dataset, textContent}, column) => {
      units[column] ||= dataset.unit;
      return dataset.number ?? asText(textContent);
    })]);
  }
  rows.unshift(['group', ...headings.map((text, column) => asText(units[column] ? `${text} (${units[column]})` : text))]);
  return group === undefined ? rows.map((row) => row.slice(1)) : rows;
}

function tableAsText(table, separator) {
  const quoted = (text) => (text.includes(separator) || text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text);
  return tableAsRows(table).map((row) => `${row.map(quoted).join(separator)}\n`).join('');
}

function setUpTable(details) {
  const [table, scroller, cue, copy, save] =
      ['table', '.scroll', '.cue', '.copy', '.save'].map((name) => details.querySelector(name));
  copy.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(tableAsText(table, '\t'));
      copy.textContent = 'Copied';
    } catch {
      copy.textContent = 'The browser refused; save it as CSV';
    }
  });
  save.addEventListener('click', () => {
    const link = document.createElement('a');
    link.download = `${details.querySelector('summary').textContent.replace(/\W+/g, '-')}.csv`;
    link.href = `data:text/csv;charset=utf-8,${encodeURIComponent(tableAsText(table, ','))}`;
    link.click();
  });
  const showCue = () => (cue.hidden = scroller.scrollWidth <= scroller.clientWidth + 1);
  new ResizeObserver(showCue).observe(scroller);
  showCue();
}

document.querySelectorAll('.pictures').forEach(setUpPictures);
document.querySelectorAll('details.table').forEach(setUpTable);
