"use strict";
// Text from the trace reaches the page only through textContent and fillText.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("drawing").textContent);
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const [ink, faint, line, work, mpi, wait] = ["ink", "faint", "line", "work", "mpi", "wait"].map(colour);

function scaled(x, units) {
  for (; x >= 999.5 && units.length > 1; units.shift()) x /= 1000;
  return Number(x >= 999.5 ? x.toFixed(0) : x.toPrecision(3)) + units[0];
}
const time = (ns) => scaled(ns, ["ns", "µs", "ms", "s"]);
const bytes = (n) => scaled(n, [" B", " kB", " MB", " GB", " TB", " PB"]);

// prepare sizes a canvas, and returns its empty context in CSS pixels.
function prepare(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  canvas.style.height = height + "px";
  const g = canvas.getContext("2d");
  g.scale(devicePixelRatio, devicePixelRatio);
  g.font = "11px system-ui, sans-serif";
  g.textBaseline = "middle";
  return g;
}

// explain shows, beside the pointer, what describe says of its place on a canvas.
function explain(canvas, describe) {
  const tip = $("tip");
  canvas.addEventListener("pointerleave", () => (tip.hidden = true));
  canvas.addEventListener("pointermove", (e) => {
    tip.textContent = describe(e.offsetX, e.offsetY) ?? "";
    tip.hidden = tip.textContent === "";
    tip.style.left = Math.max(0, Math.min(e.clientX + 14, innerWidth - tip.offsetWidth - 20)) + "px";
    tip.style.top = Math.min(e.clientY + 14, innerHeight - tip.offsetHeight - 4) + "px";
  });
}

function timeline() {
  const canvas = $("timeline"), rows = data.rows ?? [], left = 76, top = 22;
  const pitch = Math.max(2, Math.min(34, Math.floor(560 / rows.length))), height = pitch > 8 ? pitch - 6 : pitch;
  const maxArrows = 1500; // more would hide the calls
  let from = 0, span = data.length;
  const width = () => canvas.clientWidth - left;
  const x = (t) => left + ((t - from) / span) * width();
  const timeAt = (px) => from + ((px - left) / width()) * span;

  function drawAxis(g) {
    const least = (span * 90) / width(), power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((m) => power * m >= least);
    const [unit, name] = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"], [1, "ns"]].find(([u]) => from + span >= u) ?? [1, "ns"];
    const digits = Math.max(0, Math.ceil(Math.log10(unit / step) - 1e-9));
    for (let i = 0, t = Math.ceil(from / step) * step; i < 50 && t < from + span; i++, t += step) {
      g.fillStyle = line;
      g.fillRect(x(t), 4, 1, top - 4);
      g.fillStyle = faint;
      g.fillText((t / unit).toFixed(digits) + name, x(t) + 4, 10);
    }
  }

  function drawRow(g, items, y) {
    g.fillStyle = work;
    g.fillRect(left, y, width(), height);
    for (const [begin, length, inCalls, waiting, , , label, late] of items) {
      if (begin > from + span) break;
      if (begin + length < from) continue;
      const x0 = Math.max(x(begin), left), x1 = Math.min(x(begin + length), left + width()), w = Math.max(x1 - x0, 0.3);
      const share = (part) => (late < 0 ? height * Math.min(1, part / Math.max(length, 1)) : height);
      g.fillStyle = mpi;
      g.fillRect(x0, y + height - share(inCalls), w, share(inCalls));
      g.fillStyle = wait;
      const waited = late < 0 ? w : Math.min(x(begin + waiting), x1) - x0;
      if (waited > 0) g.fillRect(x0, y + height - share(waiting), waited, share(waiting));
      if (late >= 0 && w > 50 && height > 12) {
        const text = [data.labels[label], data.labels[label].split(" at ")[0]].find((s) => g.measureText(s).width < w - 8);
        g.fillStyle = waited > w / 2 ? ink : "#fff";
        g.fillText(text ?? "", x0 + 4, y + height / 2);
      }
    }
  }

  function drawArrows(g) {
    const visible = (data.arrows ?? []).filter(([, sent, , received]) => received >= from && sent <= from + span);
    if (visible.length > maxArrows) return " Zoom in to see messages.";
    g.strokeStyle = g.fillStyle = ink;
    g.globalAlpha = visible.length > 100 ? 0.3 : 0.7;
    for (const [a, sent, b, received] of visible) {
      const x0 = x(sent), y0 = top + a * pitch + height / 2, x1 = x(received), y1 = top + b * pitch + height / 2;
      const angle = Math.atan2(y1 - y0, x1 - x0);
      g.beginPath();
      g.moveTo(x0, y0);
      g.lineTo(x1, y1);
      g.stroke();
      g.beginPath();
      g.moveTo(x1, y1);
      for (const turn of [-0.45, 0.45]) g.lineTo(x1 - 6 * Math.cos(angle + turn), y1 - 6 * Math.sin(angle + turn));
      g.fill();
    }
    g.globalAlpha = 1;
    return "";
  }

  function draw() {
    const total = top + rows.length * pitch, g = prepare(canvas, canvas.clientWidth, total);
    drawAxis(g);
    rows.forEach((row, i) => drawRow(g, row.items, top + i * pitch));
    const hint = drawArrows(g);
    g.clearRect(0, 0, left, total);
    g.fillStyle = ink;
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(14 / pitch)));
    rows.forEach((row, i) => i % every === 0 && g.fillText(row.name, 0, top + i * pitch + height / 2));
    $("range").textContent = `Showing ${time(span)} of ${time(data.length)}.${hint}`;
  }

  function show(newFrom, newSpan) {
    span = newSpan;
    from = Math.max(0, Math.min(newFrom, data.length - span));
    draw();
  }

  function zoom(factor, around = from + span / 2) {
    const newSpan = Math.min(Math.max(span * factor, 100), data.length);
    show(around - ((around - from) * newSpan) / span, newSpan);
  }

  $("in").addEventListener("click", () => zoom(1 / 2));
  $("out").addEventListener("click", () => zoom(2));
  $("all").addEventListener("click", () => show(0, data.length));
  canvas.addEventListener("dblclick", (e) => zoom(1 / 4, timeAt(e.offsetX)));
  canvas.addEventListener("wheel", (e) => {
    if (!e.ctrlKey && !e.metaKey) return;
    e.preventDefault();
    zoom(e.deltaY > 0 ? 1.3 : 1 / 1.3, timeAt(e.offsetX));
  }, { passive: false });
  canvas.addEventListener("pointermove", (e) => e.buttons === 1 && show(from - (e.movementX / width()) * span, span));
  canvas.addEventListener("keydown", (e) => {
    const move = { ArrowLeft: -0.2, ArrowRight: 0.2 }[e.key];
    if (move) show(from + move * span, span);
  });
  explain(canvas, (px, py) => {
    const row = rows[Math.floor((py - top) / pitch)], t = timeAt(px), near = (2 * span) / width();
    const within = (slack) => row?.items.find(([begin, length]) => begin - slack <= t && t <= begin + length + slack);
    const item = px >= left && (within(0) ?? within(near));
    if (!item) return row?.name;
    const [, , inCalls, waiting, calls, size, label, late] = item;
    return [
      `${row.name}: ` + (late < 0 ? `${calls} calls; the longest is ` : calls > 1 ? `${calls} times ` : "") + data.labels[label],
      time(inCalls) + (size ? ", " + bytes(size) : ""),
      waiting ? `${time(waiting)} waiting` + (late < 0 ? "" : ` for rank ${late}`) : "",
    ].join("\n").trim();
  });
  addEventListener("resize", draw);
  draw();
}

function matrix() {
  const canvas = $("matrix"), groups = data.groups ?? [], cells = data.cells ?? [], n = Math.max(groups.length, 1);
  const margin = 34, pitch = Math.min(56, Math.floor((n > 96 ? 512 : 384) / n)), side = margin + n * pitch;
  const formats = { 2: bytes, 3: String, 4: time };

  function draw() {
    const measure = Number($("measure").value), most = cells.reduce((m, cell) => Math.max(m, cell[measure]), 0);
    canvas.style.width = side + "px";
    const g = prepare(canvas, side, side), gap = pitch > 8 ? 1 : 0;
    g.fillStyle = "#f5f7f9";
    g.fillRect(margin, margin, side, side);
    g.textAlign = "center";
    for (const cell of cells.filter((cell) => cell[measure] > 0)) {
      const x = margin + cell[1] * pitch, y = margin + cell[0] * pitch, share = cell[measure] / most;
      g.fillStyle = measure === 4 ? wait : mpi;
      g.globalAlpha = 0.12 + 0.88 * share;
      g.fillRect(x, y, pitch - gap, pitch - gap);
      g.globalAlpha = 1;
      g.fillStyle = share > 0.6 && measure !== 4 ? "#fff" : ink;
      if (pitch >= 44) g.fillText(formats[measure](cell[measure]), x + pitch / 2, y + pitch / 2, pitch - 4);
    }
    g.fillStyle = faint;
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(30 / pitch)));
    for (let i = 0; i < groups.length; i += every) {
      const at = margin + (i + 0.5) * pitch, name = groups[i].split("-")[0];
      g.fillText(name, at, margin - 10);
      g.fillText(name, margin / 2, at);
    }
    $("scale").textContent = most ? `The darkest is ${formats[measure](most)}.` : "There is none.";
  }

  explain(canvas, (px, py) => {
    const from = Math.floor((py - margin) / pitch), to = Math.floor((px - margin) / pitch);
    const cell = cells.find((cell) => cell[0] === from && cell[1] === to);
    return cell && `rank ${groups[from]} to rank ${groups[to]}\n${bytes(cell[2])} in ${cell[3]} messages\nkept it waiting ${time(cell[4])}`;
  });
  if (!cells.some((cell) => cell[3] > 0)) $("measure").value = "4";
  $("measure").addEventListener("change", draw);
  draw();
}

function graph() {
  const svg = $("graph"), nodes = (JSON.parse($("nodes").textContent) ?? []).slice(0, 64);
  if (!svg) return;
  const add = (parent, tag, attributes, text = "") => {
    const element = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  };
  const radius = 40 + 9 * nodes.length, width = 2 * radius + 420, height = 2 * radius + 70;
  svg.setAttribute("width", width);
  svg.setAttribute("height", height);
  const head = add(svg, "marker", { id: "head", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 7, markerHeight: 7, orient: "auto" });
  add(head, "path", { d: "M0 0L8 4L0 8z", fill: ink });
  const place = (i) => {
    const angle = Math.PI * (1 + (2 * i + (nodes.length % 4 === 0)) / nodes.length);
    return [width / 2 + radius * Math.cos(angle), height / 2 + radius * Math.sin(angle)];
  };
  const short = (text) => (text.length > 26 ? text.slice(0, 25) + "…" : text);
  nodes.forEach((node, i) => {
    const [x, y] = place(i), side = x < width / 2 ? -1 : 1, anchor = side < 0 ? "end" : "start";
    for (const j of (node.For ?? []).filter((j) => nodes[j])) {
      const [x1, y1] = place(j), distance = Math.hypot(x1 - x, y1 - y), dx = (x1 - x) / distance, dy = (y1 - y) / distance;
      const d = i === j ? `M${x - side * 7} ${y - 6}c${-side * 34} -22 ${-side * 34} 34 0 12`
        : `M${x + 10 * dx} ${y + 10 * dy}Q${(x + x1) / 2 + 16 * dy} ${(y + y1) / 2 - 16 * dx} ${x1 - 11 * dx} ${y1 - 11 * dy}`;
      add(svg, "path", { d, fill: "none", stroke: ink, "marker-end": "url(#head)", class: "waits" });
    }
    add(add(svg, "circle", { cx: x, cy: y, r: 8, fill: node.For ? wait : mpi }), "title", {}, `${node.Ranks}: ${node.Doing}`);
    add(svg, "text", { x: x + side * 14, y: y - 2, "text-anchor": anchor, "font-size": 12, "font-weight": 600 }, short(node.Ranks));
    add(svg, "text", { x: x + side * 14, y: y + 12, "text-anchor": anchor, "font-size": 11, fill: faint }, short(node.Doing));
  });
}

timeline();
matrix();
graph();
