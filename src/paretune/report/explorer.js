// The explorer of designs. Only SVG traces are used, since plotly's own parallel coordinates need WebGL.
(() => {
  const byId = (id) => document.getElementById(id);
  const problems = JSON.parse(byId("designs").textContent);
  const [BLUE, ORANGE, GREY, BLACK] = ["#0072B2", "#D55E00", "#D5D5D5", "#1A1A1A"];
  const ROLES = { objective: "Objectives", margin: "Constraint margins", variable: "Variables" };
  const AXIS_PIXELS = 84;
  // Plotly's own toolbar has a button that uploads the chart.
  const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true, doubleClick: false };
  // On a touch screen, dragging must scroll the page.
  const dragmode = matchMedia("(pointer: coarse)").matches ? false : "select";
  let problem, columns, filters, passing, chosen;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // Plotly reads tags and entities in every text.
  const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const shorten = (text, most) =>
    text.length > most ? `${text.slice(0, most / 2 - 1)}…${text.slice(-most / 2)}` : text;
  const title = (column) => column.name + (column.role === "margin" ? " margin" : "");
  const aim = (column) => (column.role !== "objective" ? "" : column.maximised ? " (max)" : " (min)");
  const everyRow = () => problem.numbers.map((_, row) => row);
  const picked = (id) => columns[byId(id).value];

  const isZoomed = () => byId("zoom").checked && passing.length > 0;
  const inView = (column) => extent(column, isZoomed() ? passing : everyRow());

  function extent(column, rows) {
    const known = rows.map((row) => column.values[row]).filter((value) => value !== null);
    return column.levels ? [0, column.levels.length - 1] : [Math.min(...known), Math.max(...known)];
  }

  function measure(column) {
    [column.low, column.high] = extent(column, everyRow());
    // Values that are far from 0 and close together need more digits to be told apart.
    const size = Math.max(Math.abs(column.low), Math.abs(column.high)) / (column.high - column.low);
    column.extraDigits = Number.isFinite(size) ? Math.max(0, Math.floor(Math.log10(size))) : 0;
  }

  function text(column, value, digits = 6) {
    if (value === null || !Number.isFinite(value)) return "unknown";
    if (column.levels) return column.levels[value];
    const isWhole = Number.isSafeInteger(value);
    const rounded = isWhole ? value : Number(value.toPrecision(Math.min(digits + column.extraDigits, 17)));
    return rounded && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
  }

  // A value's height on its parallel axis, from 0 to 1, and the way back.
  function scale(column) {
    const [forth, back] = column.log ? [Math.log, Math.exp] : [Number, Number];
    const [start, end] = (column.maximised ? inView(column).reverse() : inView(column)).map(forth);
    return {
      height: (value) => (value === null ? null : start === end ? 0.5 : (forth(value) - start) / (end - start)),
      value: (height) => back(start + height * (end - start)),
    };
  }

  function passes(row) {
    return [...filters].every(([column, { least, most, barred }]) => {
      const value = column.values[row];
      return column.levels ? !barred.has(value) : value >= (least ?? -Infinity) && value <= (most ?? Infinity);
    });
  }

  function showDesign(row) {
    if (row === undefined) return byId("design").replaceChildren("No design passes these filters.");
    const name = `Design ${problem.numbers[row]}${row === problem.knee ? ", the knee" : ""}`;
    const place = problem.file ? `, on line ${problem.lines[row]} of ${problem.file}` : "";
    const parts = [element("h3", {}, name), element("p", {}, `From run ${problem.runs[row]}${place}`)];
    for (const [role, heading] of Object.entries(ROLES)) {
      const rows = problem.columns.filter((column) => column.role === role).map((one) => cells(one, row));
      if (rows.length) parts.push(element("table", {}, element("caption", {}, heading), element("tbody", {}, ...rows)));
    }
    byId("design").replaceChildren(...parts);
  }

  function cells(column, row) {
    const value = column.values[row];
    if (typeof column.items?.[0] === "string") {
      const units = element("ol", {}, ...value.map((item) => element("li", {}, column.items[item])));
      return element("tr", {}, element("td", { colSpan: 2 }, column.name, units));
    }
    const shown = column.items ? value.join(" ") : text(column, value);
    return element("tr", {}, element("td", {}, column.name + aim(column)), element("td", {}, shown));
  }

  function ticks(column) {
    if (!column.levels) return {};
    const ticktext = column.levels.map((level) => literal(shorten(level, 16)));
    return { tickvals: column.levels.map((_, at) => at), ticktext };
  }

  const axis = (column) => ({
    title: { text: literal(shorten(title(column), 32) + aim(column)) },
    type: column.log ? "log" : "linear",
    exponentformat: "e",
    zeroline: false,
    automargin: true,
    ...ticks(column),
  });

  // Both plots have the same four layers: designs that are filtered out, the others, the knee and the chosen one.
  function layers(trace, styles) {
    const kept = new Set(passing);
    const others = isZoomed() ? [] : everyRow().filter((row) => !kept.has(row));
    const knee = isZoomed() && !kept.has(problem.knee) ? [] : [problem.knee];
    const rows = [others, passing, knee, passing.length ? [chosen] : []];
    return rows.map((own, at) => ({ ...trace(own), hoverinfo: at === 1 ? "text" : "skip", ...styles[at] }));
  }

  const LAYOUT = { showlegend: false, hovermode: "closest", dragmode, font: { family: "system-ui, sans-serif", color: BLACK } };

  function drawScatter() {
    const [across, up, colour] = ["across", "up", "colour"].map(picked);
    const valuesOf = (column, rows) => rows.map((row) => column.values[row]);
    const shades = colour && {
      color: valuesOf(colour, passing),
      cmin: inView(colour)[0],
      cmax: inView(colour)[1],
      colorscale: "Cividis",
      colorbar: { title: { ...axis(colour).title, side: "right" }, thickness: 12, exponentformat: "e", ...ticks(colour) },
    };
    const points = (rows) => ({
      mode: "markers",
      x: valuesOf(across, rows),
      y: valuesOf(up, rows),
      customdata: rows,
      text: rows.map((row) => `Design ${problem.numbers[row]}`),
    });
    const styles = [
      { marker: { color: GREY, size: 5 } },
      { marker: { color: BLUE, size: 7, ...shades } },
      { marker: { color: BLACK, size: 15, symbol: "star", line: { color: "#FFF", width: 1 } } },
      { marker: { color: ORANGE, size: 20, symbol: "circle-open", line: { width: 3 } } },
    ];
    const layout = { ...LAYOUT, xaxis: axis(across), yaxis: axis(up), margin: { l: 50, r: 10, t: 10, b: 45 } };
    return Plotly.react("scatter", layers(points, styles), layout, CONFIG);
  }

  function axisLabels(column, x) {
    const label = (y, words, more) => ({ x, y, text: literal(words), showarrow: false, font: { size: 11 }, ...more });
    const { height } = scale(column);
    const marked = column.levels?.length <= 8 ? column.levels.keys() : new Set(inView(column));
    const values = [...marked].map((value) => {
      const y = height(value);
      const words = column.levels ? shorten(column.levels[value], 12) : text(column, value, 3);
      return label(y, words, { yanchor: y === 1 ? "bottom" : y === 0 ? "top" : "middle", bgcolor: "#FFFFFFCC" });
    });
    const name = label(1, shorten(title(column), 24), { yanchor: "bottom", yshift: 18 + 16 * (x % 2), font: { size: 12 } });
    return [name, ...values];
  }

  function drawParallel() {
    const axes = [...filters.keys()];
    const heights = axes.map((column) => column.values.map(scale(column).height));
    const alongLines = (rows, at) => rows.flatMap((row) => [...axes.map((_, x) => at(row, x)), null]);
    const lines = (rows) => ({
      mode: "lines",
      x: alongLines(rows, (_, x) => x),
      y: alongLines(rows, (row, x) => heights[x][row]),
      customdata: alongLines(rows, (row) => row),
      text: alongLines(rows, (row) => `Design ${problem.numbers[row]}`),
    });
    const opacity = Math.min(0.8, Math.max(0.06, 4 / Math.sqrt(passing.length + 1)));
    const styles = [
      { line: { color: "#E8E8E8", width: 1 } },
      { line: { color: `rgba(0, 114, 178, ${opacity})`, width: 1 } },
      { line: { color: BLACK, width: 3, dash: "dash" } },
      { line: { color: ORANGE, width: 2 } },
    ];
    const layout = {
      ...LAYOUT,
      selectdirection: "d", // Otherwise a drag along one axis would select across all of them.
      xaxis: { range: [-0.5, axes.length - 0.5], visible: false },
      yaxis: { range: [-0.08, 1.08], visible: false },
      shapes: axes.map((_, x) => ({ type: "line", x0: x, x1: x, y0: 0, y1: 1, line: { color: "#666", width: 1 } })),
      annotations: axes.flatMap(axisLabels),
      margin: { l: 10, r: 10, t: 40, b: 5 },
    };
    const plot = byId("parallel");
    plot.style.minWidth = `${axes.length * AXIS_PIXELS}px`;
    return Plotly.react(plot, layers(lines, styles), { ...layout, width: plot.clientWidth }, CONFIG);
  }

  function draw() {
    passing = everyRow().filter(passes);
    if (!passing.includes(chosen)) chosen = passing.includes(problem.knee) ? problem.knee : passing[0];
    byId("count").textContent = `${passing.length} of ${problem.numbers.length} pass the filters. ${problem.note}`;
    byId("knee").disabled = !passing.includes(problem.knee);
    showDesign(chosen);
    return Promise.all([drawScatter(), drawParallel()]);
  }

  function filterInputs(column, filter) {
    if (column.levels) {
      return column.levels.map((level, at) => {
        const onchange = ({ target }) => (filter.barred[target.checked ? "delete" : "add"](at), draw());
        return element("label", {}, element("input", { type: "checkbox", checked: !filter.barred.has(at), onchange }), level);
      });
    }
    const input = (end, limit) =>
      element("input", {
        type: "number",
        step: "any",
        value: filter[end] ?? "",
        placeholder: text(column, limit, 4),
        ariaLabel: `${title(column)} at ${end}`,
        oninput: ({ target }) => {
          // The placeholder is the column's end, rounded, so typing it must not cut that end off.
          filter[end] = ["", target.placeholder].includes(target.value) ? undefined : Number(target.value);
          draw();
        },
      });
    return [input("least", column.low), " to ", input("most", column.high)];
  }

  function showFilters() {
    const rows = [...filters].flatMap(([column, filter]) => [
      element("span", {}, title(column)),
      element("span", {}, ...filterInputs(column, filter)),
    ]);
    byId("filters").replaceChildren(...rows);
    offer("add", "", "choose…", (column) => !filters.has(column));
    return draw();
  }

  function restrict(column, ends = [-Infinity, Infinity]) {
    const [least, most] = ends.sort((a, b) => a - b);
    const barred = new Set(column.levels?.map((_, at) => at).filter((at) => at < least || at > most));
    // An end that cuts nothing off stays open, and the others are as the inputs will show them.
    const rounded = (end, cuts) => (cuts && !column.levels ? Number(text(column, end, 4)) : undefined);
    filters.set(column, { least: rounded(least, least > column.low), most: rounded(most, most < column.high), barred });
  }

  function offer(id, value, nothing, suits = () => true) {
    const options = columns.flatMap((column, at) => (suits(column) ? [new Option(title(column), at)] : []));
    byId(id).replaceChildren(...(nothing ? [new Option(nothing, "")] : []), ...options);
    byId(id).value = value;
    byId(id).parentNode.hidden = !options.length;
  }

  function clearFilters() {
    filters = new Map();
    columns.filter((column) => column.role === "objective").forEach((column) => restrict(column));
    return showFilters();
  }

  function openProblem() {
    problem = problems[byId("problem").value];
    columns = problem.columns.filter((column) => !column.items);
    columns.forEach(measure);
    chosen = problem.knee;
    offer("across", 0);
    offer("up", 1);
    offer("colour", columns[2]?.role === "objective" ? 2 : "", "none");
    return clearFilters();
  }

  function choose(row) {
    chosen = row;
    draw();
  }

  function listen(id, restrictTo) {
    const plot = byId(id);
    plot.on("plotly_hover", ({ points }) => showDesign(points[0].customdata));
    plot.on("plotly_unhover", () => showDesign(chosen));
    plot.on("plotly_click", ({ points }) => choose(points[0].customdata));
    plot.on("plotly_selected", (selection) => {
      if (!selection?.range) return;
      restrictTo(selection.range);
      setTimeout(showFilters); // Plotly draws its own selection after this event.
    });
  }

  const step = (by) => choose(passing.at((passing.indexOf(chosen) + by) % passing.length));
  byId("problem").append(...problems.map(({ name }, at) => new Option(name, at)));
  byId("problem").parentNode.hidden = problems.length === 1;
  byId("problem").onchange = openProblem;
  byId("across").onchange = byId("up").onchange = byId("colour").onchange = byId("zoom").onchange = draw;
  byId("add").onchange = () => (restrict(picked("add")), showFilters());
  byId("reset").onclick = clearFilters;
  byId("knee").onclick = () => choose(problem.knee);
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  addEventListener("resize", drawParallel);
  openProblem().then(() => {
    listen("scatter", ({ x, y }) => (restrict(picked("across"), [...x]), restrict(picked("up"), [...y])));
    listen("parallel", ({ x, y }) =>
      [...filters.keys()].forEach((column, at) => {
        const isCrossed = Math.min(...x) - 0.2 <= at && at <= Math.max(...x) + 0.2;
        if (isCrossed) restrict(column, y.map(scale(column).value));
      }),
    );
  });
})();
