// Draws the charts that document.h describes.
'use strict';

const UNITS = {
  amount: [[1, ''], [1e3, 'k'], [1e6, 'M'], [1e9, 'G']],
  bytes: [[1, ' B'], [2 ** 10, ' KiB'], [2 ** 20, ' MiB'], [2 ** 30, ' GiB'], [2 ** 40, ' TiB']],
  nanoseconds: [[1, ' ns'], [1e3, ' µs'], [1e6, ' ms'], [1e9, ' s']],
  factor: [[1, '']],
  count: [[1, '']],
  share: [[0.01, '%']],
};
// Its length shares no factor with the palette's, so no two of 35 arms look alike.
const MARKERS = ['circle', 'rect', 'triangle', 'rectRot', 'star'];

const theme = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

function format(value, unit) {
  if (value === 0) return '0';
  if (unit === 'count') return String(Math.round(value));
  const [size, suffix] = UNITS[unit].findLast(([size]) => Math.abs(value) >= size) ?? UNITS[unit][0];
  return Number((value / size).toPrecision(unit === 'factor' ? 4 : 3)) + suffix;
}

function dataset(series, extra) {
  const palette = theme('series').split(/\s+/);
  const colour = palette[series.style % palette.length];
  return {
    label: series.name,
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: 1.6,
    borderDash: series.dashed ? [5, 4] : [],
    pointStyle: MARKERS[series.style % MARKERS.length],
    pointRadius: 3.5,
    ...extra,
  };
}

const axisTitle = (text) => ({display: text !== '', text});
// Labels along an axis get fewer, rather than touch or tilt.
const SPACED = {maxRotation: 0, autoSkipPadding: 14};

// A row's label may take a third of the chart's width.
function shorten(label, {width}) {
  const half = Math.floor(Math.min(15, width / 40));
  return label.length > 2 * half ? `${label.slice(0, half - 1)}…${label.slice(-half)}` : label;
}

// A LOG's times are local and have no zone, so they are kept as if they were UTC.
const clockTime = (seconds, from, to) => new Date(seconds * 1000).toISOString().slice(from, to).replace('T', ' ');

// An amount has no unit of its own, so it borrows its axis's.
const withUnit = (value, spec) => `${format(value, spec.unit)} ${['amount', 'count'].includes(spec.unit) ? spec.y_label : ''}`.trim() +
    (spec.y_label === 'bytes/s' ? '/s' : '');
const drawn = (series) => series.points.filter((point) => point.y !== null);

function valueAxis(spec) {
  // A logarithmic axis would label every multiple; 1, 2 and 5 are enough.
  const labelled = (value) => !spec.logarithmic || /^[125]e/.test(Number(value.toPrecision(3)).toExponential());
  const axis = {
    type: spec.logarithmic ? 'logarithmic' : 'linear',
    beginAtZero: !spec.logarithmic,
    title: axisTitle(spec.y_label),
    ticks: {...SPACED, callback: (value) => (labelled(value) ? format(value, spec.unit) : null)},
  };
  if (spec.unit === 'count') axis.ticks.precision = 0;
  if (spec.unit === 'bytes') {
    const sums = new Map();
    for (const {x, y} of spec.series.flatMap(drawn)) {
      sums.set(x, spec.kind === 'bars' ? (sums.get(x) ?? 0) + y : Math.max(sums.get(x) ?? 0, y));
    }
    axis.ticks.stepSize = 2 ** Math.ceil(Math.log2(Math.max(4, ...sums.values()) / 4));
  }
  return axis;
}

function stroke(context, colour, width, segments) {
  context.save();
  Object.assign(context, {strokeStyle: colour, lineWidth: width});
  context.beginPath();
  for (const [x0, y0, x1, y1] of segments) {
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
  }
  context.stroke();
  context.restore();
}

function label(context, text, x, y) {
  context.save();
  Object.assign(context, {fillStyle: theme('quiet'), textAlign: 'left'});
  context.fillText(text, x, y);
  context.restore();
}

// Calls draw(point, element, colour, dataset's index) for each point that is shown.
function eachShown(chart, draw) {
  chart.data.datasets.forEach(({data, borderColor}, index) => {
    if (!chart.isDatasetVisible(index)) return;
    chart.getDatasetMeta(index).data.forEach((element, i) => draw(data[i], element, borderColor, index));
  });
}

function ratios(spec) {
  const rowsAreArms = spec.series.every((series) => spec.categories.includes(series.name));
  const lanes = rowsAreArms ? 1 : spec.series.length;
  const points = spec.series.flatMap(drawn);
  // One boundless interval must not squeeze all the others into a dot.
  const least = Math.min(1 - spec.threshold, ...points.map((p) => Math.max(p.low ?? p.y, p.y / 1.5)));
  const most = Math.max(1 + spec.threshold, ...points.map((p) => Math.min(p.high ?? p.y, p.y * 1.5)));
  const lane = (index) => (lanes === 1 ? 0 : ((index + 0.5) / lanes - 0.5) * 0.7);
  return {
    type: 'scatter',
    height: 105 + spec.categories.length * (10 + 12 * lanes),
    legend: !rowsAreArms,
    data: {
      datasets: spec.series.map((series, index) => dataset(series, {
        pointRadius: 4.5,
        data: drawn(series).map((point) => ({...point, x: point.y, y: point.x + lane(index)})),
      })),
    },
    describe: ({raw}) => `${spec.categories[Math.round(raw.y)]}: ${raw.x.toFixed(3)} times the baseline's` +
        (raw.low === null ? '' : ` (95% interval ${raw.low.toFixed(3)} to ${raw.high.toFixed(3)})`),
    scales: {
      x: {suggestedMin: least, suggestedMax: most, title: axisTitle(spec.y_label.split(/ (?=\()/)), ticks: SPACED},
      y: {
        reverse: true,
        min: -0.6,
        max: spec.categories.length - 0.4,
        afterBuildTicks: (axis) => (axis.ticks = spec.categories.map((_, value) => ({value}))),
        ticks: {autoSkip: false, callback(value) { return shorten(spec.categories[value] ?? '', this.chart); }},
      },
    },
    underlay(chart) {
      const {ctx, chartArea: {top, bottom, left, right}} = chart;
      const at = (ratio) => Math.min(right, Math.max(left, chart.scales.x.getPixelForValue(ratio)));
      const [from, to] = [at(1 - spec.threshold), at(1 + spec.threshold)];
      stroke(ctx, '#8882', to - from, [[(from + to) / 2, top, (from + to) / 2, bottom]]);
      stroke(ctx, theme('quiet'), 1, [[at(1), top, at(1), bottom]]);
      eachShown(chart, ({low, high}, {y}, colour) => {
        if (low !== null) stroke(ctx, colour, 2.5, [[at(low), y, at(high), y]]);
      });
    },
  };
}

function lines(spec, extra = {}) {
  const named = spec.categories.length > 0;
  const end = Math.max(...spec.series.flatMap(drawn).map(({x}) => x));
  const digits = end > 86400 ? [5, 16] : end > 1800 ? [11, 16] : end > 10 ? [11, 19] : [11, 23];
  const [xInBrief, xInFull] = spec.clock_origin === null ?
      [(x) => format(x, 'amount'), (x) => `${format(x, 'amount')} ${spec.x_label}`] :
      [(x) => clockTime(spec.clock_origin + x, ...digits), (x) => clockTime(spec.clock_origin + x, 0, 19)];
  const place = (point) => (named ? {...point, x: spec.categories[point.x]} : point);
  return {
    type: 'line',
    height: 240 + 18 * Math.ceil(spec.series.length / 4),
    data: {
      labels: spec.categories,
      datasets: spec.series.map((series) => dataset(series, {data: drawn(series).map(place), ...extra})),
    },
    describe: ({dataset, raw}) => `${dataset.label}: ${withUnit(raw.y, spec)}`,
    heading: ([{raw}]) => (named ? raw.x : xInFull(raw.x)),
    scales: {
      x: named ? {type: 'category'} : {
        type: 'linear',
        beginAtZero: true,
        title: axisTitle(spec.x_label),
        ticks: {...SPACED, callback: xInBrief},
        ...(spec.clock_origin === null ? {} : {bounds: 'data'}),
      },
      y: valueAxis(spec),
    },
  };
}

function timeline(spec) {
  const points = spec.series.map(drawn);
  // A few markers on each line tell the arms apart without colour.
  const marked = ({dataIndex, dataset}) =>
    spec.series.length > 1 && dataIndex % Math.ceil(dataset.data.length / 6) === 0;
  return {
    ...lines(spec, {
      borderWidth: 1.3,
      pointHitRadius: 6,
      pointRadius: (at) => (marked(at) ? 3 : 0),
      segment: {borderDash: ({datasetIndex, p1DataIndex}) => (points[datasetIndex][p1DataIndex].measured ? [] : [2, 3])},
    }),
    underlay(chart) {
      const {ctx, chartArea: {top, bottom, left}} = chart;
      const aged = chart.scales.x.getPixelForValue(0);
      if (aged > left + 1) {
        stroke(ctx, '#8882', aged - left, [[(left + aged) / 2, top, (left + aged) / 2, bottom]]);
        label(ctx, 'ageing', left + 4, top + 12);
      }
      let labelled = -Infinity;
      for (const x of spec.reopenings.map((seconds) => chart.scales.x.getPixelForValue(seconds))) {
        stroke(ctx, theme('quiet'), 1, [[x, top, x, bottom]]);
        if (x > labelled + 70) label(ctx, 'reopened', (labelled = x) + 4, top + 12);
      }
      const height = Math.min(6, 30 / spec.series.length);
      eachShown(chart, ({stall, compaction}, {x, y}, colour, index) => {
        const floor = bottom - index * height;
        if (compaction) stroke(ctx, colour, 1.5, [[x, floor, x, floor - height + 1]]);
        if (stall) stroke(ctx, theme('ink'), 1.3, [[x - 4, y - 4, x + 4, y + 4], [x - 4, y + 4, x + 4, y - 4]]);
      });
    },
  };
}

function bars(spec) {
  const values = (series) => spec.categories.map((_, row) => series.points.find(({x}) => x === row)?.y);
  return {
    type: 'bar',
    height: 80 + 24 * spec.categories.length,
    indexAxis: 'y',
    data: {
      labels: spec.categories,
      datasets: spec.series.map((series) =>
        dataset(series, {data: values(series), pointStyle: 'rect', borderColor: theme('page'), borderWidth: 1})),
    },
    describe: ({dataset, raw}) => `${dataset.label}: ${withUnit(raw, spec)}`,
    scales: {x: {...valueAxis(spec), stacked: true}, y: {
      stacked: true,
      ticks: {autoSkip: false, callback(row) { return shorten(spec.categories[row], this.chart); }},
      grid: {display: false},
    }},
  };
}

// A dashed line has the colour of its solid one, and the caption explains it.
const isSolid = ({datasetIndex}, {datasets}) => datasets[datasetIndex].borderDash.length === 0;

function drawCharts() {
  Object.assign(Chart.defaults, {color: theme('quiet'), borderColor: theme('rule')});
  const labels = {usePointStyle: true, boxWidth: 7, boxHeight: 7, filter: isSolid};
  for (const canvas of document.querySelectorAll('canvas[data-chart]')) {
    const spec = JSON.parse(canvas.dataset.chart);
    const {type, height, data, scales, indexAxis, describe, heading = ([{label}]) => (type === 'bar' ? label : ''), underlay, legend = true} =
        {ratios, lines, timeline, bars}[spec.kind](spec);
    Chart.getChart(canvas)?.destroy();
    canvas.closest('figure').classList.toggle('wide', spec.wide);
    canvas.parentElement.style.height = `${height}px`;
    new Chart(canvas, {
      type,
      data,
      plugins: underlay ? [{id: 'underlay', beforeDatasetsDraw: underlay}] : [],
      options: {
        animation: false,
        maintainAspectRatio: false,
        indexAxis: indexAxis ?? 'x',
        scales,
        plugins: {
          legend: {display: legend, position: 'bottom', labels},
          tooltip: {callbacks: {label: describe, title: heading}},
        },
      },
    });
  }
}

drawCharts();
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawCharts);
