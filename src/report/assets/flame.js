// Zooming and searching in a flame graph that flame_graph.cc drew.
'use strict';

class FlameGraph {
  // `describe` is told the words of the frame that is pointed at.
  constructor(svg, describe = () => {}) {
    this.describe = describe;
    this.frames = [];
    // Frames come callers first, so a frame's caller is the last one that lies higher.
    const callers = [];
    for (const element of svg.querySelectorAll('.frame')) {
      const [x, y, width] = ['x', 'y', 'width'].map((name) => parseFloat(element.getAttribute(name)));
      while (callers.length > 0 && callers.at(-1).y >= y) callers.pop();
      const [title, box, text] = element.children;
      const frame = {element, box, x, y, width, caller: callers.at(-1), callees: []};
      Object.assign(frame, {name: text.textContent, words: title.textContent, colour: box.getAttribute('fill')});
      frame.caller?.callees.push(frame);
      callers.push(frame);
      this.frames.push(frame);
      element.addEventListener('click', () => this.zoom(frame));
      element.addEventListener('mouseenter', () => describe(frame.words));
    }
    this.root = this.zoomed = this.selected = this.frames[0];
    svg.style.cursor = 'pointer';
    svg.setAttribute('tabindex', 0);
    svg.setAttribute('role', 'application');
    svg.setAttribute('aria-label', 'Flame graph');
    svg.addEventListener('keydown', (event) => this.press(event));
  }

  static isWithin(frame, caller) {
    return frame !== undefined && (frame === caller || FlameGraph.isWithin(frame.caller, caller));
  }

  select(frame) {
    if (frame === undefined) return;
    if (frame.element.style.display === 'none') return this.zoom(frame);
    for (const [{box}, on] of [[this.selected, false], [frame, true]]) {
      box.setAttribute('stroke', on ? '#000' : '#fff');
      box.setAttribute('stroke-width', on ? 3 : 1);
    }
    this.selected = frame;
    this.describe(frame.words);
  }

  zoom(target) {
    this.zoomed = target;
    for (const frame of this.frames) {
      const inside = FlameGraph.isWithin(frame, target);
      frame.element.style.display = inside || FlameGraph.isWithin(target, frame) ? '' : 'none';
      frame.element.setAttribute('x', `${inside ? (100 * (frame.x - target.x)) / target.width : 0}%`);
      frame.element.setAttribute('width', `${inside ? (100 * frame.width) / target.width : 100}%`);
    }
    this.select(target);
  }

  press(event) {
    const {caller, callees} = this.selected;
    const beside = (step) => caller?.callees[caller.callees.indexOf(this.selected) + step];
    const action = {
      ArrowUp: () => this.select(caller),
      ArrowDown: () => this.select(callees.reduce((a, b) => (b.width > a.width ? b : a), callees[0])),
      ArrowLeft: () => this.select(beside(-1)),
      ArrowRight: () => this.select(beside(1)),
      Enter: () => this.zoom(this.selected),
      Escape: () => this.zoom(this.root),
    }[event.key];
    if (action === undefined) return;
    event.preventDefault();
    action();
    this.selected.element.scrollIntoView({block: 'nearest'});
  }

  // Marks the frames whose names hold the text, in any case. Returns their count and percentage.
  search(text) {
    const wanted = text.trim().toLowerCase();
    const matches = (frame) => wanted !== '' && frame.name.toLowerCase().includes(wanted);
    const share = (frame) => (matches(frame) ? frame.width : frame.callees.reduce((sum, callee) => sum + share(callee), 0));
    for (const frame of this.frames) frame.box.setAttribute('fill', matches(frame) ? '#d9a0ff' : frame.colour);
    return {count: this.frames.filter(matches).length, percent: share(this.root)};
  }
}
