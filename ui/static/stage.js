// Plays a stage from core/figures/stage.py. Every figure comes from there: this only draws, and keeps time.
// Users' text enters the page as text nodes alone.

const SECONDS = 7;
const OVERHANG = 14; // pixels of a label that may stand in the gap beside its panel
const CHARACTER = 6.4; // the width of a tick's digit, in pixels

function add(parent, tag, attributes = {}, text = "") {
  const isDrawn = tag === "svg" || parent instanceof SVGElement;
  const node = document.createElementNS(`http://www.w3.org/${isDrawn ? "2000/svg" : "1999/xhtml"}`, tag);
  for (const [name, value] of Object.entries(attributes)) if (value != null) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// The item at a fractional frame. A run that overflowed stays at its last.
function between(frames, frame) {
  const at = Math.min(frame, frames.length - 1);
  const [from, to, share] = [frames[Math.floor(at)], frames[Math.ceil(at)], at % 1];
  const mix = (a, b) => a + (b - a) * share;
  return Array.isArray(from) ? from.map((value, i) => mix(value, to[i])) : mix(from, to);
}

function stroke(svg, mark, width) {
  return add(svg, "path", {
    stroke: mark.colour, fill: mark.fill ?? "none", opacity: mark.opacity,
    "stroke-width": width, "stroke-dasharray": mark.dash,
  });
}

const polyline = (points) => "M" + points.join("L");
const specks = (points) => points.map((point) => `M${point}h0`).join("");
const pinned = (place) => Math.min(0.99, Math.max(0.01, place));

// The part of a triangle in which its corners' values, interpolated, are positive; and that part's edge.
function positivePart(corners) {
  const part = [], edge = [];
  corners.forEach(([x, y, value], i) => {
    const [nextX, nextY, next] = corners[(i + 1) % 3];
    if (value > 0) part.push([x, y]);
    if (value > 0 !== next > 0) {
      const share = value / (value - next);
      edge.push([x + (nextX - x) * share, y + (nextY - y) * share]);
      part.push(edge.at(-1));
    }
  });
  return { part, edge };
}

// Each kind of mark draws itself, and returns what moves it to a frame.
const MARKS = {
  line(svg, mark, pixel) {
    const path = stroke(svg, mark, mark.width);
    return (frame) => {
      const y = mark.y ?? between(mark.frames, frame);
      path.setAttribute("d", polyline(mark.x.map((x, i) => pixel(x, y[i]))));
    };
  },
  dots(svg, mark, pixel) {
    const path = stroke(svg, mark, mark.width ?? 5.5);
    return (frame) => {
      const y = mark.y ?? between(mark.frames, frame).map(pinned);
      path.setAttribute("d", specks(mark.x.map((x, i) => pixel(x, y[i]))));
    };
  },
  trail(svg, mark, pixel) {
    const [path, head] = [stroke(svg, mark, mark.width), stroke(svg, { ...mark, dash: null }, 4 * mark.width)];
    const points = mark.x.map((x, i) => pixel(x, mark.y[i]));
    return (frame) => {
      const now = between(points, frame);
      path.setAttribute("d", polyline([...points.slice(0, Math.floor(frame) + 1), now]));
      head.setAttribute("d", specks([now]));
    };
  },
  boundary(svg, mark, pixel) {
    const [negative, positive] = mark.shades ?? ["none", "none"];
    const shade = (fill) => svg.insertBefore(add(svg, "path", { fill }), svg.firstChild);
    const [below, above, line] = [shade(negative), shade(positive), stroke(svg, mark, mark.width)];
    const last = mark.side - 1;
    return (frame) => {
      const values = between(mark.frames, frame);
      const corner = (i, j) => [...pixel(i / last, j / last), values[j * mark.side + i]];
      const triangles = [];
      for (let i = 0; i < last; i++) {
        for (let j = 0; j < last; j++) {
          triangles.push([corner(i, j), corner(i + 1, j), corner(i + 1, j + 1)]);
          triangles.push([corner(i, j), corner(i + 1, j + 1), corner(i, j + 1)]);
        }
      }
      const flipped = triangles.map((corners) => corners.map(([x, y, value]) => [x, y, -value]));
      const outline = (shapes, key) => shapes.map((shape) => positivePart(shape)[key]).filter((points) => points.length);
      above.setAttribute("d", outline(triangles, "part").map(polyline).join(""));
      below.setAttribute("d", outline(flipped, "part").map(polyline).join(""));
      line.setAttribute("d", outline(triangles, "edge").map(polyline).join(""));
    };
  },
  symbol(svg, mark, pixel) {
    const [x, y] = pixel(mark.x[0], mark.y[0]);
    add(svg, "text", { x, y, fill: mark.colour, class: "sl-symbol" }, mark.text);
  },
  note(svg, mark, pixel) {
    const [x, y] = pixel(mark.x[0], mark.y[0]);
    add(svg, "text", { x, y: y + mark.drop, "text-anchor": mark.anchor, class: "sl-tick" }, mark.text);
  },
};

function drawPanel(box, panel, widestTick) {
  box.replaceChildren();
  const svg = add(box, "svg", { role: "img", "aria-label": `${panel.y.title} against ${panel.x.title}` });
  const left = 22 + CHARACTER * widestTick;
  const [width, height] = [box.clientWidth - left - 2, box.clientHeight - 38];
  // A square plot keeps its proportions, and shows more at its sides or its ends.
  const [across, up] = panel.square ? Array(2).fill(Math.min(width, height)) : [width, height];
  const pixel = (x, y) => [width / 2 + (x - 0.5) * across, height / 2 - (y - 0.5) * up];

  add(svg, "rect", { x: left, width, height, rx: 5, class: "sl-plot" });
  let taken = -Infinity;
  for (const [place, label] of panel.x.ticks) {
    const half = (label.length * CHARACTER) / 2;
    const x = left + pixel(place, 0)[0];
    if (x - half < taken + 4 || x + half > box.clientWidth + OVERHANG) continue;
    add(svg, "text", { x, y: height + 14, "text-anchor": "middle", class: "sl-tick" }, label);
    taken = x + half;
  }
  for (const [place, label] of panel.y.ticks) {
    const y = Math.max(10, pixel(0, place)[1] + 4);
    add(svg, "text", { x: left - 4, y, "text-anchor": "end", class: "sl-tick" }, label);
  }
  const titleX = Math.min(left + width / 2, box.clientWidth - (panel.x.title.length * CHARACTER) / 2);
  add(svg, "text", { x: titleX, y: height + 30, class: "sl-axis" }, panel.x.title);
  add(svg, "text", { transform: `translate(11 ${height / 2}) rotate(-90)`, class: "sl-axis" }, panel.y.title);

  const plot = add(svg, "svg", { x: left, width, height });
  return panel.marks.flatMap((mark) => {
    const move = MARKS[mark.kind](plot, mark, pixel);
    move?.(0);
    return mark.frames || mark.kind === "trail" ? [move] : [];
  });
}

class Stage {
  constructor(parent) {
    this.root = add(parent, "div", { class: "sl-stage" });
    const bar = add(this.root, "div", { class: "sl-player" });
    this.button = add(bar, "button", { type: "button" }, "Play");
    this.scrubber = add(bar, "input", { type: "range", min: 0, max: 1, step: 0.002, "aria-label": "Epoch" });
    this.epoch = add(bar, "output");
    this.legend = add(this.root, "div", { class: "sl-legend" });
    this.grid = add(this.root, "div", { class: "sl-columns" });
    this.time = 1;
    this.button.onclick = () => (this.playing ? this.pause() : this.play());
    this.scrubber.oninput = () => {
      this.pause();
      this.seek(this.scrubber.valueAsNumber);
    };
    new ResizeObserver(() => this.draw()).observe(this.grid);
  }

  show(data) {
    const isFirst = !this.data;
    this.data = data;
    this.legend.replaceChildren();
    for (const [name, colour] of data.legend) this.name(this.legend, name, colour);
    this.grid.replaceChildren();
    this.grid.classList.toggle("sl-rows", Boolean(data.rows));
    this.cells = data.columns.map((column) => {
      const cell = add(this.grid, "section");
      const heading = add(cell, "header");
      this.name(heading, column.title, column.colour);
      const outcome = add(heading, "b", { class: `sl-${column.outcome}` }, column.outcome ?? "");
      const reading = add(heading, "small");
      return { column, outcome, reading, boxes: column.panels.map(() => add(cell, "figure")) };
    });
    this.draw();
    if (isFirst && data.autoplay && !matchMedia("(prefers-reduced-motion)").matches) this.play();
  }

  name(parent, text, colour) {
    const label = add(parent, "span");
    if (colour) add(label, "i", { class: "sl-dot", style: `background:${colour}` });
    label.append(text);
  }

  draw() {
    if (!this.data || !this.grid.clientWidth) return;
    this.movers = this.cells.flatMap(({ column, outcome, reading, boxes }) => {
      const widest = Math.max(...column.panels.flatMap((panel) => panel.y.ticks.map(([, label]) => label.length)));
      const readings = column.readings ?? [];
      return [
        ...column.panels.flatMap((panel, i) => drawPanel(boxes[i], panel, widest)),
        (frame) => (reading.textContent = readings[Math.min(Math.floor(frame), readings.length - 1)] ?? ""),
        (frame) => (outcome.style.visibility = frame < column.known_from ? "hidden" : "visible"),
      ];
    });
    this.seek(this.time);
  }

  seek(time) {
    const { clock, epochs } = this.data;
    const now = time * clock.at(-1);
    const passed = clock.findLastIndex((stop) => stop <= now);
    const frame = passed + (now - clock[passed]) / ((clock[passed + 1] ?? Infinity) - clock[passed]);
    this.scrubber.value = this.time = time;
    this.scrubber.ariaValueText = this.epoch.textContent = `Epoch ${epochs[passed]}`;
    for (const move of this.movers) move(frame);
  }

  play() {
    const began = performance.now() - (this.time < 1 ? this.time : 0) * SECONDS * 1000;
    const tick = () => {
      this.seek(Math.min(1, (performance.now() - began) / SECONDS / 1000));
      if (this.time < 1 && this.root.isConnected) this.playing = requestAnimationFrame(tick);
      else this.pause();
    };
    this.button.textContent = "Pause";
    this.playing = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    this.button.textContent = "Play";
  }
}

function unpacked(_key, value) {
  if (value?.floats === undefined) return value;
  const bytes = Uint8Array.from(atob(value.floats), (character) => character.charCodeAt(0));
  const all = Array.from(new Float32Array(bytes.buffer));
  if (!value.width) return all;
  return Array.from({ length: all.length / value.width }, (_, row) => all.slice(row * value.width, (row + 1) * value.width));
}

export default function ({ data, parentElement }) {
  parentElement.stage ??= new Stage(parentElement);
  parentElement.stage.show(JSON.parse(new TextDecoder().decode(data), unpacked));
}
